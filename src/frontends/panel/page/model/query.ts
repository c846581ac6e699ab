import { useEffect, useState } from "preact/hooks";
import type { EventTopic, Method, RequestOf, ResponseOf, Turn } from "../../../../client/index.js";
import { era, events, gestures, request } from "./connection.js";

export interface Answer<Value> {
  value?: Value;
  error?: string;
}

/**
 * A request's answer, kept up to date: it is asked again on each connection and after each message
 * with one of these topics, one request at a time.
 */
export function useQuery<M extends Method>(
  method: M,
  payload: RequestOf<M>,
  topics: (EventTopic | "gesture.rejected")[],
): Answer<ResponseOf<M>> {
  const [answer, setAnswer] = useState<Answer<ResponseOf<M>>>({});

  useEffect(() => {
    if (!era.value) return;
    let wanted = true;
    let asking = false;
    let stale = false;
    async function refresh(): Promise<void> {
      stale = asking;
      if (asking) return;
      asking = true;
      const next = await request(method, payload).then(
        (value) => ({ value }),
        (error: Error) => ({ error: error.message }),
      );
      asking = false;
      if (!wanted || !era.peek()) return;
      setAnswer(next);
      if (stale) void refresh();
    }
    const hear = ({ topic }: { topic: string }): void => {
      if ((topics as string[]).includes(topic)) void refresh();
    };
    const stops = [events.on(hear), gestures.on(hear)];
    void refresh();
    return () => {
      wanted = false;
      for (const stop of stops) stop();
    };
  }, [era.value, method, JSON.stringify(payload)]);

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
