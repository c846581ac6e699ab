import { useEffect, useState } from "preact/hooks";
import type { EventTopic, Method, RequestOf, ResponseOf, Turn } from "../../../../client/index.js";
import { hasCode } from "../../../../protocol/errors.js";
import { reachInWords } from "../../../../protocol/reach.js";
import { era, events, gestures, isHere, lostMachine, request } from "./connection.js";

export interface Answer<Value> {
  value?: Value;
  error?: string;
  /** The error is that there is no such thing. */
  isGone?: boolean;
  /** The error is that its machine is out of reach. */
  isOutOfReach?: boolean;
}

/** `turn.told` is a `turn.changed` of this workspace that is about more than a step. */
type Topic = EventTopic | "gesture.rejected" | "turn.told" | "window.focused";

/** After these, the sessions or what a search finds may be different. */
export const historyTopics: Topic[] = ["turn.told", "session.deleted"];

/** After these, an agent or another program may have changed files. */
export const fileTopics: Topic[] = ["changes.changed", "turn.told", "window.focused"];

const listeners = new Set<(topic: string) => void>();
/** What was last heard of each agent's turns. */
const told = new Map<string | undefined, string>();

function tell(topic: string): void {
  for (const listener of listeners) listener(topic);
}

addEventListener("focus", () => tell("window.focused"));
gestures.on(({ topic }) => tell(topic));
events.on((event) => {
  tell(event.topic);
  if (event.topic !== "turn.changed" || !isHere(event)) return;
  const { id, sessionId, status, prompt, reply } = event.payload;
  const gist = [id, sessionId, status, prompt.length, reply?.length].join();
  if (told.get(event.agentId) !== gist) tell("turn.told");
  told.set(event.agentId, gist);
});

/** The banner says why already. */
function briefly(error: string | undefined): string | undefined {
  const machine = lostMachine.peek();
  return machine ? `${reachInWords(machine)}.` : error;
}

/** A request's answer, kept up to date as by `useLive`. */
export function useQuery<M extends Method>(
  method: M,
  payload: RequestOf<M>,
  topics: Topic[],
): Answer<ResponseOf<M>> {
  return useLive(() => request(method, payload), JSON.stringify([method, payload]), topics);
}

/**
 * What `load` gives. It is called again when `question` changes, on each connection and after each
 * message with one of these topics, one call at a time.
 */
export function useLive<Value>(
  load: () => Promise<Value>,
  question: string | number,
  topics: Topic[],
): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});

  useEffect(() => {
    if (!era.value) return;
    let wanted = true;
    let asking = false;
    let stale = false;
    let hasAnswer = false;
    async function refresh(): Promise<void> {
      stale = asking;
      if (asking) return;
      asking = true;
      const next: Answer<Value> = await load().then(
        (value) => ({ value }),
        (error: Error) => ({
          error: error.message,
          isGone: hasCode(error, "not_found"),
          isOutOfReach: hasCode(error, "unreachable"),
        }),
      );
      asking = false;
      if (!wanted || !era.peek()) return;
      // What was fetched stays on show until the link is back.
      if (!next.isOutOfReach) setAnswer(next);
      else if (!hasAnswer) setAnswer({ ...next, error: briefly(next.error) });
      hasAnswer = true;
      if (stale) void refresh();
    }
    const hear = (topic: string): void => {
      if ((topics as string[]).includes(topic)) void refresh();
    };
    listeners.add(hear);
    void refresh();
    return () => {
      wanted = false;
      listeners.delete(hear);
    };
  }, [era.value, question]);

  return answer;
}

/**
 * A session and its `last` turns, or all, live. A session can be large, so it is fetched once and the turns that
 * change are laid over it. The component that uses this must be keyed by `id`.
 */
export function useSession(
  id: string,
  last: number | null,
): Answer<ResponseOf<"history.get">> & { turns: Turn[] } {
  const [changed, setChanged] = useState(new Map<string, Turn>());
  useEffect(() => {
    if (!era.value) return;
    setChanged(new Map());
    return events.on(({ topic, sessionId, payload }) => {
      if (sessionId !== id) return;
      if (topic === "session.deleted") setChanged(new Map());
      if (topic === "turn.changed")
        setChanged((before) => new Map(before).set(payload.id, payload));
    });
  }, [era.value]);
  const answer = useQuery("history.get", { session: id, last }, ["session.deleted"]);
  const fetched = (answer.value?.turns ?? []).map((turn) => [turn.id, turn] as const);
  return { ...answer, turns: [...new Map([...fetched, ...changed]).values()] };
}
