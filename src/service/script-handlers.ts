import type { Agent } from "../agents/agent.js";
import { inTurn, typeInto, typingOf } from "../agents/keyboard.js";
import { until, untilResting } from "../agents/waiting.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import { requireDelegable } from "../tasks/routing.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

/** For an agent to start, after which it is typed into as it is. */
const startMs = 35_000;
/** For a turn to end at an interrupt. */
const interruptMs = 5000;

export function scriptHandlers({
  workspaces,
  host,
}: Parts): Handlers<"agent.send" | "agent.wait" | "agent.interrupt"> {
  /** An agent reaches no further this way than it does by delegating. */
  function targetOf(request: {
    workspace?: string | null;
    agent: string;
    caller?: string | null;
  }): Agent {
    const agent = workspaces.use(request.workspace).agent(request.agent);
    if (askerOf(workspaces, request.caller)) requireDelegable(agent.definition);
    return agent;
  }

  /** A first-run dialog may show no sign of being one. */
  function requireNoDialog(
    agent: Agent,
    caller: string | null | undefined,
    isVisitor = false,
  ): void {
    const { name, state, dialog } = agent.status;
    if (!isVisitor && !askerOf(workspaces, caller)) return;
    if (dialog) refuse(`${name} has a dialog open, which only the user may answer.`);
    if (state === "starting" || state === "unknown")
      refuse(`${name} is not ready, and may be showing a dialog that only the user may answer.`);
  }

  return {
    "agent.send": async (request, { isVisitor }) => {
      const agent = targetOf(request);
      const { name, byMail } = agent.definition;
      const typing = typingOf(request);
      if (byMail) refuse(`${name} has no terminal to type into.`);
      if (agent.state === "stopped" || agent.state === "asleep") agent.start();
      await agent.spawned();
      await until(agent, "changed", () => agent.state !== "starting", AbortSignal.timeout(startMs));
      const { exit } = agent.status;
      if (exit) {
        const advice = `Start it: flickmux agents restart ${agent.id}`;
        throw new FlickmuxError(
          "agent_not_running",
          `${name} has ended: ${exit.reason}. ${advice}`,
        );
      }
      await inTurn(agent, () => {
        requireNoDialog(agent, request.caller, isVisitor);
        return typeInto(agent, typing);
      });
      await host.delivered();
      return agent.status;
    },

    "agent.wait": async ({ workspace, agent: id, timeoutSeconds: seconds }, { peer }) => {
      const agent = workspaces.find(workspace).agent(id);
      const giveUp = new AbortController();
      const timer = seconds == null ? undefined : setTimeout(() => giveUp.abort(), seconds * 1000);
      await untilResting(agent, giveUp.signal).finally(peer.onGone(() => giveUp.abort()));
      clearTimeout(timer);
      return { ...agent.status, queued: agent.turns.queued };
    },

    "agent.interrupt": async (request) => {
      const agent = targetOf(request);
      const { turns, state } = agent;
      const [next] = turns.waitingTurns;
      const current = turns.currentTurn;
      const isOver = (): boolean =>
        !turns.isClosing && (current ? turns.currentTurn !== current : agent.state !== state);
      if (state === "working" || state === "blocked") {
        requireNoDialog(agent, request.caller);
        agent.interrupt();
        await until(agent, "changed", isOver, AbortSignal.timeout(interruptMs));
      } else if (!next || !turns.withdraw(next.id)) {
        refuse(`${agent.definition.name} is not working.`);
      }
      return agent.status;
    },
  };
}
