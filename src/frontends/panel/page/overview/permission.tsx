import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AttentionEntry, PermissionRequest } from "../../../../protocol/attention.js";
import { era, request } from "../model/connection.js";
import { attempt, notice } from "../model/notices.js";

interface PermissionProps {
  entry: AttentionEntry;
  asked: PermissionRequest;
  /** In the queue. */
  place: number;
}

/** A click that comes sooner after a request has appeared or moved was aimed at something else. */
const settleMs = 700;

/** One request, whole, and its answers. It must be keyed by the request's id. */
export function Permission({ entry, asked, place }: PermissionProps): JSX.Element {
  const isSettled = useSettled(`${era.value} ${place}`);
  const [isAnswered, setAnswered] = useState(false);
  const disabled = !era.value || !isSettled || isAnswered;

  async function answer(allow: boolean): Promise<void> {
    const { workspace, agentId: agent, name } = entry;
    setAnswered(true);
    try {
      await request("permission.answer", { workspace, agent, request: asked.id, allow });
    } catch (error) {
      setAnswered(false);
      throw error;
    }
    notice.value = { text: `${allow ? "Approved" : "Denied"} ${name}'s request`, tone: "good" };
  }

  return (
    <div class="permission">
      <pre>{asked.text}</pre>
      <div class="buttons">
        <button type="button" disabled={disabled} onClick={() => attempt(answer(false))}>
          Deny
        </button>
        <button
          type="button"
          class="primary"
          title="For this once"
          disabled={disabled}
          onClick={() => attempt(answer(true))}
        >
          Approve
        </button>
      </div>
    </div>
  );
}

/** Whether `situation` has been the same for a moment. */
function useSettled(situation: string): boolean {
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSettled(situation), settleMs);
    return () => {
      clearTimeout(timer);
      setSettled("");
    };
  }, [situation]);
  return settled === situation;
}
