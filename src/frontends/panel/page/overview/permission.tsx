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
/** What takes no room, or reorders the text around it. */
const unseen = /([^\P{Cc}\n\t]|\p{Cf}|\p{Default_Ignorable_Code_Point}|[\u2028\u2029])/u;

/** One request, whole, and its answers. It must be keyed by the request's id. */
export function Permission({ entry, asked, place }: PermissionProps): JSX.Element {
  const isSettled = useSettled(`${era.value} ${place} ${asked.text}`);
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
      <pre>{spelledOut(asked.text)}</pre>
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

function spelledOut(text: string): (JSX.Element | string)[] {
  return text.split(unseen).map((part, index) => {
    if (index % 2 === 0) return part;
    const code = part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return <mark key={index}>U+{code}</mark>;
  });
}
