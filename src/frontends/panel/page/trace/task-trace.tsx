import type { JSX } from "preact";
import type { Card } from "../../../../client/index.js";
import { shortName, statusOf } from "../../../../protocol/task-words.js";
import { counted } from "../../../../protocol/words.js";
import { request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { reviewLink } from "../model/route.js";
import { AgentName, tint } from "../parts/agent.js";
import { useSummaries } from "../parts/changes-link.js";
import { Icon } from "../parts/icon.js";
import { Status } from "../parts/status.js";
import { Ago, duration, useNow } from "../parts/time.js";
import { Missing } from "./missing.js";
import { TurnCard } from "./turn-card.js";

/** Deeper branches stay at this indent, so that they keep room for their text. */
const deepestIndent = 4;

export function TaskTrace({ id }: { id: string }): JSX.Element | null {
  const answer = useQuery("task.get", { task: id }, [
    "task.changed",
    "task.deleted",
    "card.changed",
    "turn.changed",
    "session.deleted",
  ]);
  const { value } = answer;
  const running = value?.task.status === "running";
  const now = useNow(running ? 500 : 0);
  const summaries = useSummaries(value?.turns ?? []);
  if (!value) return <Missing what="task" answer={answer} />;

  const { task, turns } = value;
  const endedAt = Math.max(...task.cards.map((card) => card.endedAt ?? now));
  return (
    <section class="trace-detail" aria-label="Task">
      <header>
        <div class="grow">
          <h2 title={task.title}>{task.title}</h2>
          <p class="meta">
            <Status status={statusOf(task)} /> <span>{counted(task.turns, "turn")}</span>{" "}
            <span>{duration(endedAt - task.createdAt)}</span> <Ago time={task.createdAt} />
            {[...summaries.values()].some(({ files }) => files > 0) && (
              <a href={reviewLink("task", id)}>Review all its changes</a>
            )}
          </p>
        </div>
        {running && (
          <button
            type="button"
            class="danger"
            onClick={() => attempt(request("task.cancel", { task: id }))}
          >
            Cancel task
          </button>
        )}
      </header>
      <ol class="chain">
        {inOrder(task.cards, null, 0).map(({ card, depth }) => {
          const turn = turns.find((one) => one.id === card.id);
          const status = card.status === "running" ? (turn?.status ?? card.status) : statusOf(card);
          return (
            <li key={card.id} style={{ ...tint(card.to), "--depth": depth }}>
              <TurnCard
                agentId={card.to}
                changes={summaries.get(card.id)}
                turn={{
                  ...card,
                  status,
                  message: card.message ?? turn?.message ?? null,
                  handOff: turn?.handOff ?? null,
                  steps: turn?.steps ?? [],
                  startedAt: turn?.startedAt ?? null,
                }}
              >
                <AgentName id={shortName(card.from, card.workspace)} /> <Icon name="arrow" />{" "}
                <AgentName id={shortName(card.to, card.workspace)} />
              </TurnCard>
            </li>
          );
        })}
        {running &&
          task.cards.at(-1)?.hopsLeft.map(({ agent }, index) => (
            <li key={index} class="ahead" style={tint(agent)}>
              then <AgentName id={agent} />
            </li>
          ))}
        {/* Far from Cancel, which it replaces. */}
        {!running && task.status !== "done" && (
          <li class="ahead sequel">
            <button type="button" onClick={() => attempt(request("task.continue", { task: id }))}>
              Continue
            </button>
            <span class="muted">Sends the prompt at which it stopped.</span>
          </li>
        )}
      </ol>
    </section>
  );
}

/** Each card before those that came from it. A relay stays in line; handed-out work is indented. */
function inOrder(
  cards: Card[],
  parent: Card | null,
  depth: number,
): { card: Card; depth: number }[] {
  return cards
    .filter(({ parentId }) => parentId === (parent?.id ?? null))
    .flatMap((card) => {
      const during = parent !== null && card.createdAt < (parent.endedAt ?? Infinity);
      const own = Math.min(during ? depth + 1 : depth, deepestIndent);
      return [{ card, depth: own }, ...inOrder(cards, card, own)];
    });
}
