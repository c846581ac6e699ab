import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CatalogEntry, Points, StrokeTrial } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { Ago } from "../parts/time.js";
import { Explanation } from "./explanation.js";
import { Pad } from "./pad.js";
import { Recorder } from "./recorder.js";

interface WorkbenchProps {
  gestures: CatalogEntry[];
  /** A new gesture was saved, and is not bound yet. */
  onSaved(name: string): void;
}

/** The pad, to try a stroke or record a gesture, and the last miss. */
export function Workbench({ gestures, onSaved }: WorkbenchProps): JSX.Element {
  const [trial, setTrial] = useState<StrokeTrial | null>(null);
  /** While recording, the samples to start with. */
  const [recording, setRecording] = useState<Points[] | null>(null);
  const { value } = useQuery("strokes.recent", {}, ["gesture.rejected"]);
  const miss = value?.strokes.findLast(({ verdict }) => verdict !== "recognized");

  if (recording) {
    return (
      <aside class="workbench" aria-label="Record a gesture">
        <Recorder
          gestures={gestures}
          first={recording}
          onEnd={(created) => {
            setRecording(null);
            setTrial(null);
            if (created) onSaved(created);
          }}
        />
      </aside>
    );
  }
  const explain = (stroke: StrokeTrial): JSX.Element => (
    <Explanation
      stroke={stroke}
      gestures={gestures}
      onRecord={() => setRecording([stroke.points])}
    />
  );
  return (
    <aside class="workbench" aria-label="Try a gesture">
      <div class="heading">
        <h2 class="eyebrow">Try it</h2>
        <button type="button" class="primary" onClick={() => setRecording([])}>
          Record a gesture
        </button>
      </div>
      <Pad
        caption="Draw here. No action runs."
        onStroke={(points) => attempt(request("stroke.try", { points }).then(setTrial))}
      />
      <section aria-label="Result" aria-live="polite">
        {trial && explain(trial)}
      </section>
      <section aria-label="Last miss">
        <div class="heading">
          <h2 class="eyebrow">Last miss</h2>
          {miss && <Ago time={miss.time} />}
        </div>
        {miss ? explain(miss) : <p class="hint">None among your last few strokes.</p>}
      </section>
    </aside>
  );
}
