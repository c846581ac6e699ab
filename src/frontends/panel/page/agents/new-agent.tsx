import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AgentStatus, ResponseOf } from "../../../../client/index.js";
import { projectOf } from "../../../../protocol/addresses.js";
import { isCodingKind } from "../../../../protocol/kinds.js";
import { canHaveMore } from "../../../../protocol/listed-agents.js";
import { visit } from "../model/actions.js";
import { request } from "../model/connection.js";
import { refuseHugePaste } from "../terminal/composer.js";
import type { Subject } from "./asking.js";
import { RequestForm } from "./request-form.js";

type SetUp = ResponseOf<"setUp.get"> & { problem?: string };

/** By workspace, the first prompt of an agent that is yet to be made. Esc must not lose it. */
const unsentPrompts = new Map<string, string>();

const definitionOf = ({ id, definitionId }: AgentStatus): string => definitionId ?? id;

export function NewAgent(props: Subject & { forks: boolean }): JSX.Element {
  const { workspace, agent, agents, forks } = props;
  const definitions = agents.filter(canHaveMore);
  const usual = definitions.find(({ id }) => id === definitionOf(agent)) ?? definitions[0] ?? agent;
  const [definition, setDefinition] = useState(usual.id);
  const [name, setName] = useState("");
  const [prompt, setPrompt] = useState(unsentPrompts.get(workspace) ?? "");
  const [fork, setFork] = useState(forks ? agent.id : "");
  const [worktree, setWorktree] = useState(false);
  const [setUp, setSetUp] = useState<SetUp | null>(null);
  /** The very command that the user has ticked. */
  const [allowed, setAllowed] = useState<string | null>(null);
  const kind = agents.find(({ id }) => id === definition)?.kind ?? "terminal";
  const sources = agents.filter((one) => one.kind === kind && isCodingKind(kind));

  async function readSetUp(): Promise<void> {
    const read: SetUp = await request("setUp.get", { workspace }).catch((error: Error) => ({
      command: null,
      approved: false,
      problem: error.message,
    }));
    setSetUp(read);
    if (read.approved && read.command !== setUp?.command) setAllowed(read.command);
  }
  useEffect(() => void readSetUp(), []);

  async function make(isOpen: () => boolean): Promise<string> {
    const command = worktree ? setUp?.command : null;
    if (command && command === allowed && !setUp?.approved)
      await request("setUp.approve", { workspace, command });
    const made = await request("agent.new", {
      workspace,
      definition,
      name: name.trim() || null,
      prompt: prompt.trim() ? prompt : null,
      fork: fork || null,
      worktree,
      skipSetUp: Boolean(command) && command !== allowed,
    });
    if (unsentPrompts.get(workspace) === prompt) unsentPrompts.delete(workspace);
    // A set-up can take minutes, and by then the user may be typing somewhere else.
    if (isOpen()) visit(workspace, made.id);
    return made.exit ? `Made ${made.name}, which could not start` : `Started ${made.name}`;
  }

  return (
    <RequestForm
      title={`New agent in ${projectOf(workspace)}`}
      verb="Start"
      doing={worktree ? "Setting up…" : "Starting…"}
      act={(isOpen) =>
        make(isOpen).catch(async (error: unknown) => {
          // The command may have changed since it was shown.
          await readSetUp();
          throw error;
        })
      }
    >
      <div class="pair">
        <label>
          Agent
          <select
            value={definition}
            onChange={({ currentTarget }) => {
              setDefinition(currentTarget.value);
              setFork("");
            }}
          >
            <Options agents={definitions} />
          </select>
        </label>
        <label>
          Name
          <input
            value={name}
            maxLength={80}
            placeholder="Optional"
            autofocus
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
      </div>
      <label>
        First prompt
        <textarea
          rows={3}
          value={prompt}
          placeholder="Optional"
          onPaste={refuseHugePaste}
          onInput={({ currentTarget }) => {
            setPrompt(currentTarget.value);
            unsentPrompts.set(workspace, currentTarget.value);
          }}
        />
      </label>
      {sources.length > 0 && (
        <label>
          Fork the conversation of
          <select value={fork} onChange={({ currentTarget }) => setFork(currentTarget.value)}>
            <option value="">Nobody: begin a new one</option>
            <Options agents={sources} />
          </select>
        </label>
      )}
      <label class="tick">
        <input type="checkbox" checked={worktree} onChange={() => setWorktree(!worktree)} />
        Give it a git worktree and branch of its own
      </label>
      {worktree && setUp && <SetUpChoice {...setUp} allowed={allowed} onChange={setAllowed} />}
    </RequestForm>
  );
}

function Options({ agents }: { agents: AgentStatus[] }): JSX.Element {
  return (
    <>
      {agents.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </>
  );
}

interface SetUpChoiceProps extends SetUp {
  allowed: string | null;
  onChange(allowed: string | null): void;
}

function SetUpChoice(props: SetUpChoiceProps): JSX.Element | null {
  const { command, approved, problem, allowed, onChange } = props;
  if (!command) return problem ? <p class="problem">{problem}</p> : null;
  const isTicked = command === allowed;
  return (
    <div key={command} class="set-up">
      <p class="muted">
        This project's <code>.flickmux.json</code> sets a worktree up with:
      </p>
      <pre>{command}</pre>
      <label class="tick">
        <input
          type="checkbox"
          checked={isTicked}
          onChange={() => onChange(isTicked ? null : command)}
        />
        {approved ? "Run it. You have allowed it before." : "Allow this command here, and run it"}
      </label>
    </div>
  );
}
