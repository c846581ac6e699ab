import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { projectOf } from "../../../../protocol/addresses.js";
import { hasCode } from "../../../../protocol/errors.js";
import { isCodingKind } from "../../../../protocol/kinds.js";
import { counted } from "../../../../protocol/words.js";
import { request } from "../model/connection.js";
import { Dialog } from "../parts/dialog.js";
import { Problem } from "../parts/problem.js";
import { type AgentQuestion, asking, type Subject, stopAsking } from "./asking.js";
import { NewAgent } from "./new-agent.js";
import { RequestForm, withoutCommands } from "./request-form.js";

export function AgentDialog(): JSX.Element | null {
  const question = asking.value;
  switch (question?.kind) {
    case "more":
      return <More {...question} />;
    case "new":
    case "fork":
      return <NewAgent {...question} forks={question.kind === "fork"} />;
    case "rename":
      return <Rename {...question} />;
    case "merge":
      return <Merge {...question} />;
    case "close":
      return <Close {...question} />;
    case "close project":
      return <CloseProject workspace={question.workspace} />;
    default:
      return null;
  }
}

function askNext(subject: Subject, kind: AgentQuestion): void {
  asking.value = { ...subject, kind };
}

function More(subject: Subject): JSX.Element {
  const { name, kind, worktree, definitionId } = subject.agent;
  const row = (question: AgentQuestion, label: string): JSX.Element => (
    <button type="button" class="row" onClick={() => askNext(subject, question)}>
      {label}
    </button>
  );
  return (
    <Dialog label={name} onClose={stopAsking}>
      <div class="menu">
        <h2 class="eyebrow">{name}</h2>
        {row("rename", "Rename…")}
        {isCodingKind(kind) && row("fork", "Fork its conversation…")}
        {worktree && row("merge", "Merge its branch…")}
        {row("close", definitionId ? "Close…" : "Stop…")}
      </div>
    </Dialog>
  );
}

function Rename({ workspace, agent }: Subject): JSX.Element {
  const [name, setName] = useState(agent.name);
  async function rename(): Promise<string> {
    const renamed = await request("agent.rename", { workspace, agent: agent.id, name });
    return `Renamed to ${renamed.name}`;
  }
  return (
    <RequestForm title={`Rename ${agent.name}`} verb="Rename" doing="Renaming…" act={rename}>
      <label>
        Name
        <input
          value={name}
          required
          maxLength={80}
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
      </label>
    </RequestForm>
  );
}

function Merge({ workspace, agent }: Subject): JSX.Element {
  const [message, setMessage] = useState("");
  async function merge(): Promise<string> {
    const order = { workspace, agent: agent.id, commit: message.trim() || null };
    const { commits, branch, into } = await request("agent.merge", order);
    if (commits === 0) return `${into} has all of ${branch} already`;
    return `Merged ${counted(commits, "commit")} from ${branch} into ${into}`;
  }
  return (
    <RequestForm
      title={`Merge the work of ${agent.name}`}
      verb="Merge"
      doing="Merging…"
      act={merge}
    >
      <p class="muted">
        <code>{agent.worktree?.branch}</code> goes into the branch that {projectOf(workspace)} is
        on. On a conflict, nothing changes.
      </p>
      <label>
        Commit message, if it has uncommitted changes
        <input value={message} onInput={({ currentTarget }) => setMessage(currentTarget.value)} />
      </label>
    </RequestForm>
  );
}

/** Tries without force. If that would lose something, says what, and the next try has force. */
function useSecondThoughts(
  wouldLose: (error: Error) => boolean,
  close: (force: boolean) => Promise<string>,
): [loss: string, act: (isOpen: () => boolean) => Promise<string | null>] {
  const [loss, setLoss] = useState("");
  const act = (isOpen: () => boolean): Promise<string | null> =>
    close(loss !== "").catch((error: Error) => {
      if (!wouldLose(error) || !isOpen()) throw error;
      setLoss(withoutCommands(error));
      return null;
    });
  return [loss, act];
}

function Close(subject: Subject): JSX.Element {
  const { workspace, agent } = subject;
  const { id, name, state, definitionId, worktree } = agent;
  const [loss, act] = useSecondThoughts(
    (error) => hasCode(error, "unsaved_work"),
    async (force) => (await request("agent.close", { workspace, agent: id, force })).message,
  );
  const verb = definitionId ? "Close" : "Stop";
  const merge = (
    <button type="button" onClick={() => askNext(subject, "merge")}>
      Merge…
    </button>
  );
  return (
    <RequestForm
      title={`${verb} ${name}?`}
      verb={loss ? "Discard and close" : verb}
      doing="Closing…"
      danger
      others={loss && merge}
      act={act}
    >
      <p class="muted">
        {(state === "working" || state === "blocked") && "It is in the middle of a turn. "}
        {definitionId
          ? "It ends and leaves the row. Its history is kept."
          : "It ends, and stays in the row since it is in agents.json."}
        {worktree && ` Its worktree and the branch ${worktree.branch} are removed.`}
      </p>
      <Problem text={loss} />
    </RequestForm>
  );
}

function CloseProject({ workspace }: { workspace: string }): JSX.Element {
  const name = projectOf(workspace);
  const [loss, act] = useSecondThoughts(
    ({ message }) => message.includes("--force"),
    (force) => request("workspace.close", { workspace, force }).then(() => `Closed ${name}`),
  );
  const verb = loss ? "Interrupt and close" : "Close";
  return (
    <RequestForm title={`Close ${name}?`} verb={verb} doing="Closing…" danger act={act}>
      <p class="muted">Its agents stop. Its files, worktrees and history are kept.</p>
      <Problem text={loss} />
    </RequestForm>
  );
}
