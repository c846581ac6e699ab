import { existsSync, realpathSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { changeSession } from "../actions/conversation.js";
import { pick } from "../actions/dock.js";
import { switchTo } from "../actions/switching.js";
import type { Agent } from "../agents/agent.js";
import { profiles } from "../agents/kinds/profiles.js";
import { configFoldersOf } from "../config/config-folders.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

type Names =
  | "agent.switch"
  | "agent.restart"
  | "agent.reset"
  | "turn.queue"
  | "turn.running"
  | "turn.withdraw"
  | "handOff.drop"
  | "draft.set"
  | "draft.submit"
  | "session.resume";

export function agentHandlers({ workspaces, surroundings, history }: Parts): Handlers<Names> {
  const agentOf = (request: { workspace?: string | null; agent: string }): Agent =>
    workspaces.use(request.workspace).agent(request.agent);

  return {
    "agent.switch": async (request) => {
      const agent = agentOf(request);
      const restart = agent.state === "exited";
      surroundings.undo.push(pick(surroundings, workspaces.use(request.workspace), agent));
      if (restart) agent.start();
      await agent.spawned();
      return agent.status;
    },

    "turn.queue": ({ workspace, agent }) => ({
      turns: workspaces.find(workspace).agent(agent).turns.waitingTurns,
    }),

    "turn.running": () => ({
      turns: workspaces.agents.flatMap(({ folder, id: agentId, turns: { currentTurn: turn } }) =>
        turn ? { workspace: folder, agentId, id: turn.id, prompt: turn.prompt.slice(0, 80) } : [],
      ),
    }),

    "turn.withdraw": (request) => ({ withdrawn: agentOf(request).turns.withdraw(request.turnId) }),

    "agent.restart": async (request) => {
      const agent = agentOf(request);
      await agent.restart(() => request.fresh && agent.conversation.open());
      return agent.status;
    },

    "agent.reset": async (request) => {
      const { definition } = agentOf(request);
      const folder = isolatedFolder(agentOf(request), workspaces.use(request.workspace).env);
      const sharing = workspaces.agents.filter(
        (agent) => agent.definition.configDir === definition.configDir,
      );
      await Promise.all(sharing.map((agent) => agent.stop()));
      const backup = `${folder}.backup-${new Date().toISOString().replace(/[:.]/g, "-")}`;
      renameSync(folder, backup);
      // The agent keeps its conversations in that folder, so there is none left to resume.
      for (const agent of sharing) {
        agent.conversation.open();
        agent.emit("changed");
      }
      return { backup };
    },

    "handOff.drop": (request) => {
      const agent = agentOf(request);
      agent.turns.handOff = null;
      agent.emit("changed");
      return {};
    },

    "draft.set": (request) => {
      workspaces.use(request.workspace).drafts.set(agentOf(request), request.text);
      return {};
    },

    "draft.submit": (request) => {
      workspaces.use(request.workspace).drafts.submit(agentOf(request), request.text);
      return {};
    },

    "session.resume": async ({ session: id }) => {
      const session = history.session(id);
      const workspace = workspaces.use(session.workspace);
      const closed = workspace.closedInstance(session.agentId);
      if (session.createdAt < ((closed ?? workspace.agent(session.agentId).instance).since ?? 0))
        refuse(
          `That session is of another kind of agent, which was called ${session.agentId} then.`,
        );
      if (closed) {
        const { definitionId: definition, id, worktree } = closed;
        const order = { definition, id, worktree: Boolean(worktree), session };
        await (await surroundings.keeper()).create(workspace, order);
      }
      const agent = workspace.agent(session.agentId);
      if (agent.conversation.session.id !== session.id) await changeSession(agent, session);
      surroundings.undo.push(switchTo(workspace, agent));
      await agent.spawned();
      return agent.status;
    },
  };
}

/** The agent's `configDir`, provided that it holds nothing of the user's own. */
function isolatedFolder({ definition, folder: workspace }: Agent, env: NodeJS.ProcessEnv): string {
  const { configDir, name } = definition;
  if (!configDir) {
    throw new FlickmuxError(
      "refused",
      `${name} uses your own configuration, which flickmux never touches.`,
    );
  }
  if (!existsSync(configDir))
    throw new FlickmuxError("refused", `${configDir} does not exist yet.`);
  const folder = realpathSync(configDir);
  const own = [
    workspace,
    homedir(),
    join(homedir(), ".config"),
    ...Object.values(profiles)
      .flatMap((profile) => [{}, env].map((env) => configFoldersOf(profile, { env })))
      .flatMap((folders) => [folders.root, folders.own]),
  ];
  const held = own.filter(existsSync).find((path) => {
    const inside = relative(folder, realpathSync(path));
    return !inside.startsWith("..") && !isAbsolute(inside);
  });
  if (held) throw new FlickmuxError("refused", `${configDir} holds your own ${held}, so it stays.`);
  return folder;
}
