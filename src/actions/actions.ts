import type { DesktopAction } from "../gestures/action-traits.js";
import type { Action, ActionName } from "../protocol/actions.js";
import { toFailure } from "../protocol/errors.js";
import type { ActionContext, ActionDefinition, Surroundings } from "./action.js";
import { attend, stepWorkspace } from "./attention.js";
import { split, submit, toggle } from "./controls.js";
import { clear, copyReply, interrupt } from "./conversation.js";
import { delegateReply } from "./delegate.js";
import { dock, pick, undock } from "./dock.js";
import { closeAgent, newAgent, renameAgent } from "./instances.js";
import { launch } from "./launch.js";
import { answerPermission } from "./permission.js";
import { fieldsOf, prompt } from "./prompt.js";
import { revert } from "./revert.js";
import { run } from "./run.js";
import { changeSelection, explainSelection, pinSelection } from "./selection.js";
import { switchTo } from "./switching.js";
import { tool } from "./tool.js";
import type { Effect } from "./undo-stack.js";

/** After most drawn gestures, the input process does it unasked. */
const onDesktop: ActionDefinition<DesktopAction["action"]> = {
  isAtDesk: true,
  run: async ({ input, scene }, action) => ({
    message: await input.process.call("act", action, scene),
  }),
};

const step = (steps: number): ActionDefinition => ({
  run: ({ workspace }) => switchTo(workspace, workspace.neighbour(steps)),
});

const actions: { [Name in ActionName]: ActionDefinition<Name> } = {
  "agent.next": step(1),
  "agent.previous": step(-1),
  "agent.switch": {
    run: (context, { agent }) => pick(context, context.workspace, context.workspace.agent(agent)),
  },
  "agent.attention": attend,
  "agent.approve": answerPermission(true),
  "agent.deny": answerPermission(false),
  "agent.interrupt": interrupt,
  "agent.new": newAgent,
  "agent.close": closeAgent,
  "agent.rename": renameAgent,
  "agent.dock": dock,
  "agent.undock": undock,
  "workspace.next": stepWorkspace(1),
  "workspace.previous": stepWorkspace(-1),
  "panel.submit": submit,
  "panel.menu": toggle("menu"),
  "panel.sidebar": toggle("sidebar"),
  "panel.split": split,
  "session.clear": clear,
  "reply.copy": copyReply,
  "reply.delegate": delegateReply,
  revert,
  undo: {
    isAtDesk: true,
    run: async ({ undo }) => ({ message: `Undone: ${await undo.reverse()}` }),
  },
  pause: {
    isAtDesk: true,
    run: ({ input }) => input.update({ paused: true }).then(() => ({ message: "paused" })),
  },
  prompt,
  "selection.explain": explainSelection,
  "selection.change": changeSelection,
  "selection.pin": pinSelection,
  keys: onDesktop,
  text: onDesktop,
  window: onDesktop,
  run,
  launch,
  tool,
};

/** Runs an action, and remembers it for `undo` if it can be reversed. */
export async function perform(context: ActionContext, action: Action): Promise<Effect> {
  const definition = actions[action.action] as ActionDefinition;
  const { place, seat, askedBy, workspace } = context;
  let effect: Effect;
  if (place.perform && !definition.isAtDesk) {
    // The selection and the clipboard are on this desktop, and the reply is there.
    const template = definition.templateOf?.(action).replaceAll("{reply}", "") ?? "";
    const fields = await fieldsOf(template, context);
    effect = await place.perform(action, { agentId: seat.agentId, askedBy, fields });
  } else {
    effect = await definition.run({ ...context, env: workspace.env }, action);
  }
  context.undo.push(effect);
  return effect;
}

/** Raises the window that shows what an action did. */
export function raiseFor(
  { frontEnds, input, places, ...context }: Surroundings & Partial<ActionContext>,
  { bringsUp }: Effect,
): void {
  const place = context.confined ? context.place : places.current;
  const seat = place && { workspace: place.folder, agentId: place.subjectId };
  const shown = bringsUp === undefined && seat ? frontEnds.showing(seat) : null;
  frontEnds.raise(bringsUp ?? shown ?? {}).catch((error: unknown) => {
    const message = `Cannot raise the terminal. ${toFailure(error).message}`;
    // The hint is brief, and may be turned off.
    console.error(message);
    input.showOutcome(message, false);
  });
}
