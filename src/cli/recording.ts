import { confirm, isCancel } from "@clack/prompts";
import type { Client, Points, RequestOf, ResponseOf } from "../client/index.js";
import { hasCode, toFailure } from "../protocol/errors.js";
import type { LibraryRequest } from "./library.js";
import { captioned, picture } from "./picture.js";
import { openStrokeSource, type StrokeSource } from "./stroke-source.js";

const samplesAsked = 3;

/** Asks for a gesture's samples from the mouse. Null if the user gave up. */
export async function askForSamples(
  request: LibraryRequest,
  client: Client | null,
  { name, mode, room, trigger }: RequestOf<"gestures.prepare"> & ResponseOf<"gestures.prepare">,
): Promise<Points[] | null> {
  const count = Math.min(samplesAsked, room);
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  process.once("SIGINT", abort);
  const source = await openStrokeSource(client, interrupt.signal);
  try {
    console.error(`Hold the ${trigger} button anywhere and draw. Ctrl-C saves nothing.`);
    const ask = (index: number): Promise<Points> =>
      askForOne(source, request, `sample ${index + 1} of ${count}`);
    const strokes: Points[] = [];
    while (strokes.length < count) strokes.push(await ask(strokes.length));

    for (;;) {
      const { odd } = await request("gestures.review", { name, strokes, mode });
      if (odd === null) break;
      const redo = await offerRedo(`Sample ${odd + 1} is unlike the others.`);
      if (isCancel(redo)) return null;
      if (!redo) break;
      strokes[odd] = await ask(odd);
    }
    return interrupt.signal.aborted ? null : strokes;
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
  request: LibraryRequest,
  label: string,
): Promise<Points> {
  for (;;) {
    const drawn = source.next();
    console.error(`Draw ${label}…`);
    try {
      const points = await drawn;
      const { outline } = await request("gestures.sample", { points });
      console.error(captioned(picture(outline, 20, 6), []));
      return points;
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
