import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SessionSummary } from "../../../../client/index.js";
import { firstHits, wordsOf } from "../../../../protocol/search.js";
import { counted } from "../../../../protocol/words.js";
import { request } from "../model/connection.js";
import { historyTopics, useLive, useQuery } from "../model/query.js";
import { route } from "../model/route.js";
import { AgentName } from "../parts/agent.js";
import { ShowMore, useRowCount } from "../parts/show-more.js";
import { SteadyList } from "../parts/steady-list.js";
import { Ago } from "../parts/time.js";

/** Past sessions, or the turns that contain what is searched for. */
export function Sessions(): JSX.Element {
  const [text, setText] = useState("");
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
      {wanted ? <Hits key={wanted} text={wanted} /> : <AllSessions />}
    </section>
  );
}

function AllSessions(): JSX.Element | null {
  const [count, more] = useRowCount();
  const { value, error } = useQuery("history.list", {}, historyTopics);
  if (!value) return error ? <p class="hint">{error}</p> : null;
  return (
    <>
      <SessionLinks
        sessions={value.sessions.slice(0, count)}
        none="Conversations appear here after their first prompt."
      />
      {value.sessions.length > count && <ShowMore what="sessions" onClick={more} />}
    </>
  );
}

export function SessionLinks(props: { sessions: SessionSummary[]; none: string }): JSX.Element {
  const shown = route.value.id;
  return (
    <SteadyList
      items={props.sessions}
      keyOf={({ id }) => id}
      gone="No longer here"
      empty={<p class="hint">{props.none}</p>}
    >
      {({ id, title, agentId, turns, updatedAt }) => (
        <a class="entry" href={`#trace/session/${id}`} aria-current={id === shown}>
          <span class="title">{title}</span>
          <span class="meta">
            <AgentName id={agentId} /> <span>{counted(turns, "turn")}</span>{" "}
            <Ago time={updatedAt} />
          </span>
        </a>
      )}
    </SteadyList>
  );
}

function Hits({ text }: { text: string }): JSX.Element {
  const [count, more] = useRowCount();
  const { value, error } = useLive(
    () => firstHits(count, (page) => request("history.search", { text, ...page })),
    count,
    historyTopics,
  );
  const shown = route.value.turnId;
  if (!value) return <p class="hint">{error ?? "Searching…"}</p>;
  return (
    <>
      <SteadyList
        items={value.hits}
        keyOf={({ turnId }) => turnId}
        gone="No longer here"
        empty={<p class="hint">Nothing in this workspace contains “{text}”.</p>}
      >
        {({ sessionId, turnId, agentId, excerpt, createdAt }) => (
          <a
            class="entry"
            href={`#trace/session/${sessionId}/${turnId}`}
            aria-current={turnId === shown}
          >
            <span class="excerpt">{marked(excerpt, text)}</span>
            <span class="meta">
              <AgentName id={agentId} /> <Ago time={createdAt} />
            </span>
          </a>
        )}
      </SteadyList>
      {value.hasMore && <ShowMore what="hits" onClick={more} />}
    </>
  );
}

function marked(excerpt: string, text: string): (JSX.Element | string)[] {
  const terms = [text, ...wordsOf(text)]
    .sort((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return excerpt
    .split(new RegExp(`(${terms.join("|")})`, "iu"))
    .map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
