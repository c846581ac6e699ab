import { confirm, isCancel } from "@clack/prompts";
import type { GesturesConfig } from "../config/gestures.js";
import { parseSample } from "../config/shapes.js";
import { toSample } from "../gestures/recognizer.js";
import { oddSample } from "../gestures/review.js";
import { hasCode, toFailure } from "../protocol/errors.js";
import { captioned, picture } from "./picture.js";
import { openStrokeSource, type StrokeSource } from "./stroke-source.js";

/** Asks for `count` samples from the mouse. Null if the user gave up. `kept` are earlier samples. */
export async function askForSamples(
  config: GesturesConfig,
  kept: string[],
  count: number,
): Promise<string[] | null> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  process.once("SIGINT", abort);
  const source = await openStrokeSource(config, interrupt.signal);
  try {
    console.error(`Hold the ${config.trigger} button anywhere and draw. Ctrl-C saves nothing.`);
    const ask = (index: number): Promise<string> =>
      askForOne(source, config, `sample ${index + 1} of ${count}`);
    const samples: string[] = [];
    while (samples.length < count) samples.push(await ask(samples.length));

    for (;;) {
      const odd = (oddSample(config, [...kept, ...samples]) ?? -1) - kept.length;
      if (odd < 0) break;
      const redo = await offerRedo(`Sample ${odd + 1} is unlike the others.`);
      if (isCancel(redo)) return null;
      if (!redo) break;
      samples[odd] = await ask(odd);
    }
    return interrupt.signal.aborted ? null : samples;
  } catch (error) {
    if (interrupt.signal.aborted) return null;
    throw error;
  } finally {
    await source.close();
    process.off("SIGINT", abort);
  }
}

async function askForOne(
  source: StrokeSource,
  config: GesturesConfig,
  label: string,
): Promise<string> {
  for (;;) {
    const drawn = source.next();
    console.error(`Draw ${label}…`);
    try {
      const sample = toSample(config, await drawn);
      console.error(captioned(picture(parseSample(sample), 20, 6), []));
      return sample;
    } catch (error) {
      if (!hasCode(error, "invalid_stroke")) throw error;
      console.error(toFailure(error).message);
    }
  }
}

async function offerRedo(finding: string): Promise<boolean | symbol> {
  if (process.stdin.isTTY)
    return confirm({ message: `${finding} Draw it again?`, output: process.stderr });
  console.error(finding);
  return false;
}
