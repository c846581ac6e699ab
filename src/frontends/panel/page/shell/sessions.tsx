import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SessionSummary } from "../../../../client/index.js";
import { useQuery } from "../model/query.js";
import { route } from "../model/route.js";
import { AgentName } from "../parts/agent.js";
import { Ago } from "../parts/time.js";
import { count } from "../parts/words.js";

const listedSessions = 200;

/** A turn's beginning and end change its agent's state, and its many steps do not. */
export function useSessions(): SessionSummary[] | undefined {
  return useQuery("history.list", {}, ["agent.changed", "session.deleted"]).value?.sessions;
}

/** Past sessions, or the turns that contain what is searched for. */
export function Sessions(): JSX.Element {
  const [text, setText] = useState("");
  const sessions = useSessions();
  const wanted = text.trim();
  return (
    <section aria-label="Sessions">
      <h2 class="eyebrow">Sessions</h2>
      <input
        type="search"
        aria-label="Search sessions"
        placeholder="Search prompts and replies"
        maxLength={1000}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {wanted ? (
        <Hits text={wanted} />
      ) : sessions?.length === 0 ? (
        <p class="hint">Conversations appear here after their first prompt.</p>
      ) : (
        sessions
          ?.slice(0, listedSessions)
          .map((session) => (
            <SessionLink key={session.id} session={session} shown={session.id === route.value.id} />
          ))
      )}
    </section>
  );
}

interface SessionLinkProps {
  session: SessionSummary;
  shown: boolean;
}

export function SessionLink({ session, shown }: SessionLinkProps): JSX.Element {
  const { id, title, agentId, turns, updatedAt } = session;
  return (
    <a class="entry" href={`#trace/session/${id}`} aria-current={shown}>
      <span class="title">{title}</span>
      <span class="meta">
        <AgentName id={agentId} /> <span>{count(turns, "turn")}</span> <Ago time={updatedAt} />
      </span>
    </a>
  );
}

function Hits({ text }: { text: string }): JSX.Element {
  const { value, error } = useQuery("history.search", { text }, ["session.deleted"]);
  if (error || value?.hits.length === 0) {
    return <p class="hint">{error ?? `Nothing in this workspace contains “${text}”.`}</p>;
  }
  return (
    <>
      {value?.hits.map(({ sessionId, turnId, agentId, excerpt, createdAt }) => (
        <a key={turnId} class="entry" href={`#trace/session/${sessionId}/${turnId}`}>
          <span class="excerpt">{marked(excerpt, text)}</span>
          <span class="meta">
            <AgentName id={agentId} /> <Ago time={createdAt} />
          </span>
        </a>
      ))}
    </>
  );
}

function marked(excerpt: string, text: string): JSX.Element | string {
  const at = excerpt.toLowerCase().indexOf(text.toLowerCase());
  if (at < 0) return excerpt;
  return (
    <>
      {excerpt.slice(0, at)}
      <mark>{excerpt.slice(at, at + text.length)}</mark>
      {excerpt.slice(at + text.length)}
    </>
  );
}
