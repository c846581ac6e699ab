import type { JSX } from "preact";
import type { AgentStatus } from "../../../../client/index.js";
import { userIsTyping } from "../../../../protocol/unsent.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { seatOf } from "../model/seat.js";
import { IconButton } from "../parts/icon.js";
import { Status } from "../parts/status.js";
import { type } from "./typing.js";

/** Ctrl+E and Ctrl+U. Keys cannot always tell that a line is empty, and these make it so. */
function eraseLine(agent: string): void {
  type(seatOf(agent), "\x05\x15", false);
}

/** Prompts that wait for the agent, each with the reason. */
export function Queue({ agent }: { agent: AgentStatus }): JSX.Element | null {
  const waiting = useQuery("turn.queue", { agent: agent.id }, ["turn.changed"]).value?.turns;
  if (!waiting?.length) return null;
  return (
    <ul class="queue" aria-label="Queued prompts">
      {waiting.map(({ id, prompt, message }) => (
        <li key={id}>
          <Status status="queued" />
          <span class="grow">{prompt}</span>
          <span class="muted" title={message ?? undefined}>
            {message === userIsTyping ? "waits for what you typed in the terminal" : message}
          </span>
          {message === userIsTyping && (
            <button type="button" class="link" onClick={() => eraseLine(agent.id)}>
              Erase that
            </button>
          )}
          <IconButton
            icon="close"
            label="Withdraw"
            onClick={() => attempt(request("turn.withdraw", { agent: agent.id, turnId: id }))}
          />
        </li>
      ))}
    </ul>
  );
}
