import type { JSX } from "preact";
import type { AgentStatus } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { IconButton } from "../parts/icon.js";
import { Status } from "../parts/status.js";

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
          <span class="muted">{message}</span>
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
