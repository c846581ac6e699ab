import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { shellAgent, statusAgent } from "../support/instance.js";
import { spender } from "../support/spender.js";
import { joined, type Machine } from "./rig.js";

const state = (name) => `printf '\\033]7501;state=${name}\\033\\\\'`;

/** An agent that runs `work` for each prompt, which is in `$line`. */
const scripted = (id, work) =>
  shellAgent(
    id,
    `${state("idle")}; while read -r line; do ${state("working")}; ${work}; ${state("done")}; done`,
  );

/**
 * Each machine has `a` and `b`, which log and repeat their prompts, a `writer` of files, a `runner` of
 * commands, neither of which is delegable, and with `coder` two stand-ins for coding
 * agents, of which `mute` records no tokens.
 */
export async function twoTeams({ coder = false } = {}) {
  const team = (side) => ({
    async prepare(machine: Machine) {
      const env = { PROMPT_LOG: machine.file("prompts.log") };
      const held = 'case "$line" in gate*) until [ -e "$HOME/$line" ]; do sleep 0.05; done;; esac';
      const a = scripted(
        "a",
        `echo "${side} a $line" >> "$PROMPT_LOG"; ${held}; echo "${side} a: $line"`,
      );
      const b = { ...statusAgent(`${side} b`), id: "b" };
      const members = [a, b].map((member) => ({ ...member, delegable: true, env }));
      const writer = scripted("writer", `echo "$line" > ${side}.txt; echo wrote`);
      const agents = [...members, writer, scripted("runner", 'eval "$line"')];
      const coders = [spender("coder", "gpt-6.2-sol"), spender("mute", "")];
      machine.configure({ agents: coder ? [...agents, ...coders] : agents });
      if (coder) await machine.cli(["agents", "setup", "coder", "--yes"]);
    },
  });
  const rig = await joined({ near: team("near"), far: team("far") });
  const { near, far } = rig;
  /** A request over a connection of its own, so that it works with whichever service is there. */
  const at =
    (machine: Machine) =>
    async (method, payload = {}) => {
      const { client } = await machine.observe(machine.project);
      return client.request(method, payload).finally(() => client.close());
    };
  const [here, there] = [at(near), at(far)];
  const promptsOf = (machine: Machine) => {
    const log = machine.file("prompts.log");
    return existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : [];
  };

  return {
    ...rig,
    here,
    there,
    nearPrompts: () => promptsOf(near),
    farPrompts: () => promptsOf(far),
    start: (via: string, prompt: string, more = {}) =>
      here("task.start", { hops: via.split(",").map((agent) => ({ agent })), prompt, ...more }),
    ending: ({ taskId }) => here("task.wait", { task: taskId }),
    /** Waits until `a` has the prompt `gate …`. What it returns lets `a` answer, and waits for that. */
    async gate(machine: Machine, prompt: string) {
      await expect.poll(() => promptsOf(machine).join()).toContain(`a ${prompt}`);
      return async () => {
        machine.write(prompt, "");
        const screen = async () => (await at(machine)("terminal.read", { agent: "a" })).data;
        await expect.poll(screen).toContain(`a: ${prompt}`);
      };
    },
  };
}
