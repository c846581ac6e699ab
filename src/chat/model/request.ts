import type OpenAI from "openai";
import { Stream } from "openai/streaming";
import type { Endpoint } from "../../config/model.js";
import { limits } from "../../protocol/limits.js";
import type { Stage } from "../engine.js";
import { Completion } from "./completion.js";
import type { Fitted } from "./context.js";
import { RequestFailure } from "./failure.js";

/** After the end of an answer, only its usage is still to come. */
const usageWaitMs = 5000;

/** One request, shown as it streams. It returns only a response that the server has called whole. */
export async function request(
  client: OpenAI,
  { id, model, timeoutMs }: Endpoint,
  { messages, tools }: Fitted,
  stage: Stage,
): Promise<Completion> {
  const completion = new Completion(model, stage);
  const ending = new AbortController();
  const end = (): void => ending.abort();
  let silence = setTimeout(end, timeoutMs);
  let isDone = false;
  stage.signal.throwIfAborted();
  stage.signal.addEventListener("abort", end);
  try {
    const response = await client.chat.completions
      .create(
        {
          model,
          messages,
          ...(tools.length > 0 && { tools }),
          stream: true,
          stream_options: { include_usage: true },
        },
        { signal: ending.signal },
      )
      .asResponse();
    // Some servers give no `finish_reason`.
    const onDone = (): void => {
      isDone = true;
    };
    for await (const chunk of chunksOf(response, client, onDone)) {
      completion.add(chunk);
      clearTimeout(silence);
      silence = setTimeout(end, completion.finish ? Math.min(usageWaitMs, timeoutMs) : timeoutMs);
      if (completion.chars <= limits.printedChars) continue;
      const message = `${id} was stopped: its response is over ${limits.printedChars} characters.`;
      throw new RequestFailure({ type: "refused" }, message);
    }
  } catch (error) {
    if (!completion.finish && !ending.signal.aborted) throw error;
  } finally {
    clearTimeout(silence);
    stage.signal.removeEventListener("abort", end);
    completion.end();
    const { spent } = completion;
    if (spent) stage.spent(spent);
  }
  stage.signal.throwIfAborted();
  if (completion.finish || (isDone && completion.chars > 0)) return completion;
  const message = ending.signal.aborted
    ? `${id} timed out: it was silent for ${timeoutMs / 1000} s. If it is only slow, raise its "timeoutSeconds".`
    : `The response of ${id} broke off before its end.`;
  throw new RequestFailure({ type: "broken" }, message);
}

/** The library swallows the `[DONE]` that ends a stream, so that is looked for on the way to it. */
function chunksOf(response: Response, client: OpenAI, onDone: () => void): Stream<unknown> {
  let tail = "";
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, next) {
      tail = (tail + Buffer.from(bytes).toString("latin1")).slice(-32);
      if (/\ndata: ?\[DONE\]\s*$/.test(tail)) onDone();
      next.enqueue(bytes);
    },
  });
  const watched = new Response(response.body?.pipeThrough(watch));
  return Stream.fromSSEResponse(watched, new AbortController(), client);
}
