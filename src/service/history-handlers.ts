import type { Method } from "../protocol/methods.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

const recalledPrompts = 100;

export function historyHandlers({
  workspaces,
  history,
  events,
  tasks,
  backlog,
}: Parts): Handlers<Extract<Method, `history.${string}`>> {
  const scopeOf = (request: { workspace?: string | null; all?: boolean | null }): string | null =>
    request.all ? null : workspaces.find(request.workspace).folder;

  return {
    "history.list": async (request) => ({
      sessions: await history.sessions(scopeOf(request), request.agent ?? null),
    }),

    "history.get": (request) => history.read(request.session, request),

    "history.prompts": async ({ workspace, agent }) => {
      const seat = { workspace: workspaces.find(workspace).folder, agentId: agent };
      return { prompts: await history.distinctPrompts(seat, recalledPrompts) };
    },

    "history.search": async (request) => ({
      hits: await history.search(
        request.text,
        scopeOf(request),
        request.limit ?? 50,
        request.after,
      ),
    }),

    "history.delete": async (request) => {
      backlog.flush();
      const { id, workspace, agentId } = history.session(request.session);
      history.deletions.hideSession(id);
      const agent = workspaces.all
        .find(({ folder }) => folder === workspace)
        ?.agents.find((one) => one.id === agentId);
      agent?.turns.forgetSession(id);
      // The attention queue holds the start of its last reply.
      if (agent?.conversation.session.id === id) agent.news.outcome = null;
      agent?.emit("changed");
      events.publish("session.deleted", {}, { workspace, agentId, sessionId: id });
      await tasks.finishDeletions();
      return {};
    },
  };
}
