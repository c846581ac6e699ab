import type { Recognizer } from "../../bindings/recognizer.js";
import { judge, sample } from "../gestures/recognizer.js";
import type {
  GesturePayload,
  GestureTopic,
  Match,
  Points,
  RecentStroke,
  StrokeSource,
} from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";
import { pack, unpack } from "../protocol/strokes.js";
import type { Publisher } from "../transport/publisher.js";

export interface Judging {
  recognizer: Recognizer;
  minLengthPx: number;
}

interface Drawn {
  /** Null when the stroke was too short to be matched. */
  match: Match | null;
  points: Float64Array;
  source: StrokeSource;
  workspace?: string | null;
}

/** Publishes what each stroke was, and remembers the last few so that they can be explained. */
export class StrokeFeed {
  /** While true, strokes are published as samples and none is a gesture. */
  recording = false;
  readonly #recent: (Drawn & Judging & { seq: number; time: number })[] = [];

  constructor(
    private readonly publisher: Publisher,
    public judging: Judging,
  ) {}

  publish<T extends GestureTopic>(topic: T, payload: GesturePayload<T>): void {
    this.publisher.publish(topic, { payload });
  }

  announce(drawn: Drawn): void {
    const { match, source, workspace } = drawn;
    if (this.recording) {
      this.publish("gesture.recorded", { points: unpack(drawn.points) });
      return;
    }
    const { name = null, nearest = null, score = 0 } = match ?? {};
    if (name) this.publish("gesture.recognized", { name, score, source, workspace });
    else
      this.publish("gesture.rejected", {
        reason: match ? "no-match" : "too-short",
        nearest,
        score,
        source,
      });

    this.#recent.push({ ...drawn, ...this.judging, seq: this.publisher.seq, time: Date.now() });
    if (this.#recent.length > limits.recentStrokes) this.#recent.shift();
  }

  submit(points: Points, workspace: string | null): Match {
    const { recognizer, minLengthPx } = this.judging;
    const { verdict, ...match } = judge(recognizer, minLengthPx, points);
    this.announce({
      match: verdict === "too-short" ? null : match,
      points: pack(sample(recognizer, points)),
      source: "submitted",
      workspace,
    });
    return match;
  }

  /** Each is explained by the recognizer that judged it, whatever has been recorded since. */
  recent(): RecentStroke[] {
    return this.#recent.map(({ seq, time, match, points, recognizer, minLengthPx }) => {
      const { candidates, threshold } = recognizer.explain(points);
      const verdict = !match ? "too-short" : match.name ? "recognized" : "no-match";
      const { epoch } = this.publisher;
      return {
        epoch,
        seq,
        time,
        points: unpack(points),
        verdict,
        candidates,
        threshold,
        minLengthPx,
      };
    });
  }
}
