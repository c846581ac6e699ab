import { expect, test } from "vitest";
import { TurnMachine } from "../../../src/agents/turns/turn-machine.js";

const hooks = {
  sent: { type: "sent" },
  box: { type: "ready" },
  prompt: { type: "prompt", text: "" },
  step: { type: "step", id: "1", title: "", status: "running" },
  dialog: { type: "dialog", message: "May I?" },
  reply: { type: "reply", text: "reply" },
  background: { type: "reply", text: "so far", background: true },
  hooked: { type: "hooked" },
  rested: { type: "rested" },
  popup: { type: "popup", message: "Implement it?" },
  escape: { type: "escape", byUser: true },
  interrupt: { type: "escape", byUser: false },
};

/** Plays signals to an agent's machine. `wait` runs to the next deadline; `[…]` is a status. */
function play(script, hasHooks = true) {
  const machine = new TurnMachine(hasHooks, 2000, 0);
  const seen = [];
  let now = 0;
  for (const word of script.split(" ")) {
    if (word === "wait") now = machine.deadline ?? now + 1e6;
    const [, state, id = ""] = /^\[(\w+):?(\w+)?\]$/.exec(word) ?? [];
    const signal = state ? { type: "status", state, id, message: "" } : hooks[word];
    const ending = machine.step(signal ?? { type: "tick" }, now);
    if (ending) seen.push(`${ending.reply ?? ending.status}${ending.provisional ? "?" : ""}`);
  }
  return [...seen, machine.dialog ?? machine.phase].join(", ");
}

const begun = "[idle] sent [working] prompt";

test.each([
  [`${begun} reply`, "working"],
  [`${begun} reply [done]`, "reply, idle"],
  [`${begun} [done] reply`, "reply, idle"],
  [`${begun} [done] wait`, "failed, idle"],
  ["[idle] sent [working] [done] wait", "done, idle"],
  ["hooked [idle] sent [working] [done] wait", "failed, idle"],
  ["[idle] sent [working] [done] prompt wait", "failed, idle"],
  ["hooked [idle] sent [working] [done] wait prompt wait", "failed, failed, idle"],
  [`${begun} reply [done] popup`, "reply, Implement it?"],
  [`${begun} popup`, "working"],
  [`${begun} rested`, "working"],
  ["box wait sent prompt rested", "failed, idle"],
  ["box wait sent prompt dialog escape rested", "interrupted, idle"],
  [`${begun} wait wait`, "working"],
  [`${begun} reply step [idle] wait`, "interrupted, idle"],
  [`${begun} [idle] [working] prompt reply [done]`, "interrupted, reply, idle"],
  [`${begun} background [working] wait [working]`, "so far?, idle"],
  [`${begun} background [done]`, "so far, idle"],
  [`${begun} dialog`, "working"],
  [`${begun} dialog [blocked]`, "May I?"],
  [`${begun} [blocked] [working] dialog`, "working"],
  ["[idle] sent [idle] [working] prompt", "working"],
  ["[idle] sent prompt reply [working] [done] sent", "reply, sent"],
  ["[idle] sent wait", "failed, idle"],
  ["[idle] sent [blocked] wait wait", "a dialog is open"],
  ["[idle] sent [blocked] wait [idle] wait", "failed, idle"],
  ["[idle] sent [blocked] wait [working] prompt reply [done]", "reply, idle"],
  ["[blocked:hooks] [clear:hooks] [idle]", "idle"],
  ["box [working:startup] wait", "unknown"],
  ["wait box wait", "idle"],
  ["box wait sent prompt reply wait", "reply, idle"],
  ["box wait sent prompt dialog wait", "May I?"],
  ["box wait sent prompt interrupt wait", "interrupted, idle"],
  ["box wait sent prompt escape wait", "working"],
  ["box wait sent prompt escape prompt", "interrupted, working"],
  ["box wait sent prompt escape reply", "reply, settling"],
])("%s → %s", (script, outcome) => {
  expect(play(script)).toBe(outcome);
});

test.each([
  ["sent [idle] [working] wait [done]", "done, idle"],
  ["sent [idle] wait", "failed, idle"],
  ["wait sent [idle] wait", "working"],
  ["[idle] sent [blocked] wait", "a dialog is open"],
  ["[idle] sent [blocked] [idle]", "interrupted, idle"],
])("a plain program: %s → %s", (script, outcome) => {
  expect(play(script, false)).toBe(outcome);
});
