import type { JSX } from "preact";
import type { AgentStatus } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useSession } from "../model/query.js";
import { IconButton } from "../parts/icon.js";

/** Prompts that wait for the agent, each with the reason. */
export function Queue({ agent }: { agent: AgentStatus }): JSX.Element | null {
  const { turns } = useSession(agent.sessionId);
  // One that is sent at once is queued for an instant, with no reason.
  const waiting = turns.filter(({ status, message }) => status === "queued" && message);
  if (waiting.length === 0) return null;
  return (
    <ul class="queue" aria-label="Queued prompts">
      {waiting.map(({ id, prompt, message }) => (
        <li key={id}>
          <span class="grow">{prompt}</span>
          <span class="muted">queued: {message}</span>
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
