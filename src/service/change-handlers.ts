import { undoable } from "../actions/revert.js";
import type { Naming, Subject } from "../changes/subjects.js";
import type { Changes } from "../protocol/changes.js";
import { refuse } from "../protocol/errors.js";
import type { changeMethods } from "../protocol/methods/changes.js";
import type { ParsedRequestOf } from "../protocol/methods.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

type Named = Pick<ParsedRequestOf<"changes.get">, "workspace" | "agent" | "turn" | "task">;

const farChanges = (): Promise<typeof import("../remotes/delegation/changes.js")> =>
  import("../remotes/delegation/changes.js");

export function changeHandlers({
  workspaces,
  cards,
  tasks,
  remotes,
  surroundings: { changes, undo },
}: Parts): Handlers<keyof typeof changeMethods> {
  function namingOf({ workspace: folder, agent, turn, task }: Named): Naming {
    // A script's variable that is not set must not come to mean some other turn.
    if ([agent, turn, task].includes("")) refuse("The name of the agent, turn or task is empty.");
    if (turn) return { turn };
    if (task) return { taskId: cards.findTask(task) };
    const workspace = workspaces.find(folder);
    const agentId = agent
      ? (workspace.closedInstance(agent) ?? workspace.agent(agent)).id
      : workspace.active.id;
    return { workspace: workspace.folder, agentId };
  }

  const subjectOf = async (request: Named): Promise<Subject> =>
    (await changes.load()).subjects.find(namingOf(request));

  /** Of a task with hops on other machines, what those changed. Null for any other subject. */
  function elsewhere(
    { turn, task }: Named,
    command: "changes" | "revert",
  ): Promise<string[]> | null {
    const hops = task && !turn ? cards.ofTask(cards.findTask(task)) : [];
    if (!hops.some(({ to }) => tasks.isElsewhere(to))) return null;
    return Promise.all([farChanges(), remotes.load()]).then(([{ notesOn }, { directory }]) =>
      notesOn(hops, directory, command),
    );
  }

  return {
    "changes.get": async (request) => {
      const patch = request.patch === false ? "none" : request.binary ? "binary" : "text";
      const here = async (): Promise<Changes> =>
        (await changes.load()).review.describe(await subjectOf(request), patch);
      const notes = elsewhere(request, "changes");
      return notes ? (await farChanges()).withNotes(here(), notes) : here();
    },

    "changes.list": ({ turns }) => ({
      summaries: turns.flatMap((turnId) => changes.records.summaryOf(turnId) ?? []),
    }),

    "changes.file": async (request) =>
      (await changes.load()).review.file(await subjectOf(request), request),

    "changes.accept": async (request) => {
      const { review } = await changes.load();
      await review.accept(await subjectOf(request), request.parts, request.accepted ?? true);
      return {};
    },

    "changes.revert": async (request) => {
      const { review, reverts } = await changes.load();
      const subject = await subjectOf(request);
      const orders = await review.orders(subject, request.parts, request.keepAccepted ?? false);
      const outcome = await reverts.revert(subject, orders);
      undo.push(undoable(changes, outcome));
      const notes = (await elsewhere(request, "revert")) ?? [];
      const rest = notes.length > 0 ? ["Nothing was reverted on other machines.", ...notes] : [];
      return { ...outcome, message: [outcome.message, ...rest].join("\n") };
    },

    "changes.reverts": () => ({ revertIds: changes.revertIds }),

    "changes.restore": async ({ revertId }) => (await changes.load()).reverts.restore(revertId),
  };
}
