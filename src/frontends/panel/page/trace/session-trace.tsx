import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Turn } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useSession } from "../model/query.js";
import { go, route } from "../model/route.js";
import { AgentName, agentById, tint } from "../parts/agent.js";
import { Confirm } from "../parts/dialog.js";
import { Ago } from "../parts/time.js";
import { count } from "../parts/words.js";
import { TurnCard } from "./turn-card.js";

const origins: Record<Turn["origin"], string> = {
  typed: "typed in the terminal",
  asked: "",
  delegated: "delegated",
};

export function SessionTrace({ id }: { id: string }): JSX.Element | null {
  const { value, error, turns } = useSession(id);
  const [deleting, setDeleting] = useState(false);
  const { turnId } = route.value;
  useEffect(() => {
    if (turnId) document.getElementById(turnId)?.scrollIntoView();
  }, [turnId, value]);
  if (!value) return error ? <p class="empty">{error}</p> : null;

  const { agentId, createdAt } = value.session;
  const agent = agentById(agentId);
  const isCurrent = agent?.sessionId === id;
  return (
    <section class="trace-detail" aria-label="Session">
      <header>
        <div class="grow">
          <h2>{turns[0]?.prompt.slice(0, 200) ?? "An empty conversation"}</h2>
          <p class="meta">
            <AgentName id={agentId} /> <span>{count(turns.length, "turn")}</span>{" "}
            <Ago time={createdAt} />
          </p>
        </div>
        <button type="button" onClick={() => setDeleting(true)}>
          Delete
        </button>
        {agent && (isCurrent || agent.kind !== "terminal") && (
          <button
            type="button"
            class="primary"
            style={tint(agentId)}
            onClick={() =>
              attempt(request("session.resume", { session: id }).then(() => go("terminal")))
            }
          >
            {isCurrent ? "Open terminal" : "Resume"}
          </button>
        )}
      </header>
      <ol class="chain">
        {turns.map((turn, index) => (
          <li key={turn.id} id={turn.id} style={tint(agentId)} data-found={turn.id === turnId}>
            <TurnCard agentId={agentId} turn={turn}>
              Turn {index + 1} <small>{origins[turn.origin]}</small>
            </TurnCard>
          </li>
        ))}
      </ol>
      {deleting && (
        <Confirm
          question="Delete this session?"
          detail="Its prompts and replies leave flickmux's history for good. The agent's own record stays."
          verb="Delete"
          onConfirm={() =>
            attempt(request("history.delete", { session: id }).then(() => go("trace")))
          }
          onClose={() => setDeleting(false)}
        />
      )}
    </section>
  );
}
