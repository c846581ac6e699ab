import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CatalogEntry, StrokeTrial } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { pathLength } from "../../../../protocol/strokes.js";
import { request } from "../model/connection.js";
import { attempt, notice } from "../model/notices.js";
import { Picture } from "./picture.js";

interface ExplanationProps {
  stroke: StrokeTrial;
  gestures: CatalogEntry[];
  onRecord(): void;
}

const shownCandidates = 3;

/** What the recognizer made of a stroke and why, and for a miss how to teach it. */
export function Explanation({ stroke, gestures, onRecord }: ExplanationProps): JSX.Element {
  const { points, verdict, candidates, threshold } = stroke;
  const nearest = gestures.find(({ name }) => name === candidates[0]?.name);
  const [taught, setTaught] = useState("");
  const teachable =
    taught !== String(points) &&
    nearest &&
    (nearest.builtin || nearest.samples > 0) &&
    nearest.samples < limits.samples;
  const [headline, reason] = inWords(stroke, nearest);

  async function teach(name: string): Promise<void> {
    await request("gestures.save", { name, strokes: [points], mode: "add" });
    setTaught(String(points));
    notice.value = { text: `That stroke is now a sample of ${name}`, tone: "good" };
  }

  return (
    <div class="explanation" data-verdict={verdict}>
      <header>
        <Picture path={points} name="The stroke" />
        <div>
          <h3>{headline}</h3>
          <p class="muted">{reason}</p>
        </div>
      </header>
      {verdict !== "too-short" && (
        <ol class="scores" style={{ "--threshold": threshold }}>
          {candidates.slice(0, shownCandidates).map(({ name, score }) => (
            <li key={name}>
              <code>{name}</code>
              <span class="track">
                <span style={{ width: `${100 * score}%` }} />
              </span>
              <span class="timing">{score.toFixed(2)}</span>
            </li>
          ))}
        </ol>
      )}
      {verdict === "no-match" && (
        <div class="buttons">
          {teachable && (
            <button type="button" onClick={() => attempt(teach(nearest.name))}>
              It was {nearest.name}
            </button>
          )}
          <button type="button" onClick={onRecord}>
            Make it a gesture
          </button>
        </div>
      )}
    </div>
  );
}

function inWords(stroke: StrokeTrial, nearest: CatalogEntry | undefined): [string, string] {
  const { verdict, points, minLengthPx, threshold, candidates } = stroke;
  const [best] = candidates;
  if (verdict === "too-short") {
    const length = Math.round(pathLength(points));
    return ["Too short", `It is ${length} px long, and a gesture needs ${minLengthPx}.`];
  }
  if (verdict === "recognized") {
    const labels = nearest?.bindings.filter(({ key }) => key === nearest.name) ?? [];
    return [`Recognised as ${best?.name}`, labels[0]?.label ?? "It is not bound."];
  }
  if (!best) return ["Not recognised", "It is like no gesture."];
  const score = `The nearest, ${best.name}, scored ${best.score.toFixed(2)}`;
  return ["Not recognised", `${score}. A match needs ${threshold.toFixed(2)}.`];
}
