import type { JSX } from "preact";
import type { AttentionEntry } from "../../../../protocol/attention.js";
import { reasons } from "../../../../protocol/reasons.js";
import { counted } from "../../../../protocol/words.js";
import { visit } from "../model/actions.js";
import { SteadyList } from "../parts/steady-list.js";
import { Ago } from "../parts/time.js";
import { Permission } from "./permission.js";
import { projectName } from "./project-name.js";

/** Another request is another row, so no button ever comes to stand for something else. */
function keyOf({ workspace, agentId, request }: AttentionEntry): string {
  return JSON.stringify([workspace, agentId, request?.id]);
}

export function Queue(props: { entries: AttentionEntry[]; folders: string[] }): JSX.Element {
  const { entries, folders } = props;
  return (
    <section class="attention" aria-label="Waiting for you">
      <header class="heading">
        <h2 class="eyebrow">Waiting for you</h2>
        {entries.length > 0 && <span class="hint">{counted(entries.length, "agent")}</span>}
      </header>
      <SteadyList items={entries} keyOf={keyOf} gone="No longer waiting" empty={<Nobody />}>
        {(entry, place) => (
          <Entry entry={entry} place={place} project={projectName(entry.workspace, folders)} />
        )}
      </SteadyList>
    </section>
  );
}

function Entry(props: { entry: AttentionEntry; project: string; place: number }): JSX.Element {
  const { workspace, agentId, name, reason, since, text, request } = props.entry;
  return (
    <article class="attention-entry" aria-label={`${name} in ${props.project}`}>
      <button type="button" class="row" onClick={() => visit(workspace, agentId)}>
        <span>
          <span class="agent-state" data-state={reasons[reason].words}>
            {reasons[reason].words}
          </span>
        </span>{" "}
        <span class="who" title={workspace}>
          <strong>{name}</strong> <span class="muted">in</span> {props.project}
        </span>{" "}
        <span class="gist" title={text}>
          {!request && text}
        </span>{" "}
        <Ago time={since} />
      </button>
      {request && <Permission entry={props.entry} asked={request} place={props.place} />}
    </article>
  );
}

function Nobody(): JSX.Element {
  return (
    <div class="empty">
      <h2>No agent needs you</h2>
      <p>One that asks, fails or replies out of view shows here, whatever its project.</p>
    </div>
  );
}
