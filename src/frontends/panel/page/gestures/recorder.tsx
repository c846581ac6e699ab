import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CatalogEntry, Points } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { request } from "../model/connection.js";
import { attempt, notice } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { IconButton } from "../parts/icon.js";
import { NameField } from "./name-field.js";
import { Pad } from "./pad.js";
import { Picture } from "./picture.js";
import { useRecording } from "./recording.js";

interface RecorderProps {
  gestures: CatalogEntry[];
  first: Points[];
  /** With the gesture's name if a new one was saved. */
  onEnd(created: string | null): void;
}

const advisedSamples = 3;

export function Recorder({ gestures, first, onEnd }: RecorderProps): JSX.Element {
  const [name, setName] = useState("");
  const [strokes, setStrokes] = useState(first);
  const taken = gestures.find((gesture) => gesture.name === name);
  const adds = taken && (taken.builtin || taken.samples > 0);
  const missing = advisedSamples - strokes.length;

  async function add(drawn: Points): Promise<void> {
    const { verdict, points } = await request("stroke.try", { points: drawn });
    if (verdict === "too-short") throw new Error("That stroke is too short. Draw it larger.");
    setStrokes((before) => [...before, points].slice(-limits.samples));
  }

  const isRecording = useRecording((points) => attempt(add(points)));

  async function save(mode: "create" | "replace" | "add"): Promise<void> {
    await request("gestures.save", { name, strokes, mode });
    notice.value = { text: `Saved ${name}`, tone: "good" };
    onEnd(mode === "create" ? name : null);
  }

  return (
    <form
      class="recorder"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(save(taken ? (adds ? "add" : "replace") : "create"));
      }}
    >
      <h2 class="eyebrow">Record a gesture</h2>
      <p class="recording" data-on={isRecording} aria-live="polite">
        <strong>{isRecording ? "Gestures are off." : "Gestures are on again."}</strong>{" "}
        {isRecording
          ? "Strokes are samples while this page has the focus."
          : "Click in this page to go on taking strokes as samples."}
      </p>
      <Pad
        caption={
          missing > 0
            ? `Draw sample ${strokes.length + 1} of ${advisedSamples}`
            : "That is enough. More are welcome."
        }
        onStroke={(points) => attempt(add(points))}
      />
      <ol class="samples">
        {strokes.map((points, index) => (
          <li key={points}>
            <Picture path={points} name={`Sample ${index + 1}`} />
            <IconButton
              icon="close"
              label={`Discard sample ${index + 1}`}
              onClick={() => setStrokes(strokes.toSpliced(index, 1))}
            />
          </li>
        ))}
        {Array.from({ length: missing }, (_, index) => (
          <li key={index} class="vacant" />
        ))}
      </ol>
      <NameField value={name} onChange={setName} />
      <div class="buttons">
        <button type="button" onClick={() => onEnd(null)}>
          Cancel
        </button>
        <button type="submit" class="primary" disabled={strokes.length === 0}>
          {taken ? `${adds ? "Add to" : "Replace"} ${name}` : "Save"}
        </button>
      </div>
      {/* Last, so that it moves nothing when it comes. */}
      {strokes.length > 0 && <Review name={name} strokes={strokes} />}
    </form>
  );
}

function Review({ name, strokes }: { name: string; strokes: Points[] }): JSX.Element {
  const { value } = useQuery("gestures.review", { name, strokes }, []);
  return (
    <div aria-live="polite">
      {typeof value?.odd === "number" && (
        <p class="caution">Sample {value.odd + 1} is unlike the others.</p>
      )}
      {value?.lookAlike && <p class="caution">This could be taken for {value.lookAlike}.</p>}
    </div>
  );
}
