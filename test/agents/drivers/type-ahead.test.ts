// Lines that the user typed ahead are turns of their own, and no prompt gets their replies.
import { expect, test } from "vitest";
import { Tenant } from "../../support/shared-service.js";

const status = (state) => `\\033]7501;state=${state}\\007`;

/** An agent that asks a question in its first turn, runs `afterAnswer`, and then repeats lines. */
async function askAtDialog(afterAnswer) {
  const script = `
    stty -echo; printf '${status("idle")}'
    read first; printf '${status("working")}${status("blocked")}'; read answer
    ${afterAnswer}
    while read line; do printf '${status("working")}got %s\\n${status("done")}' "$line"; done`;
  const agents = [{ id: "one", command: "sh", args: ["-c", script], silenceMs: 60_000 }];
  const { client, stateWhere } = await new Tenant({ agents }).serve();
  const ask = (prompt) => client.request("agent.ask", { agent: "one", prompt, waitOnDialog: true });
  const first = ask("first");
  await stateWhere(({ agents }) => agents[0].dialog);
  return { first, ask, type: (data) => client.request("terminal.write", { agent: "one", data }) };
}

test("a reply ends with its turn, though the next turn's comes in the same read", async () => {
  const { first, type } = await askAtDialog(`
    read ahead
    printf 'mine\\n${status("done")}${status("working")}theirs\\n${status("done")}'`);
  await type("yes\r");
  await type("ahead\r");
  expect(await first).toMatchObject({ status: "done", reply: "mine" });
});

test.each([[["yes\r", "ahead\r"]], [["yes\rahead\r"]]])(
  "a prompt waits for a line that followed a dialog's answer: %j",
  async (keys) => {
    const { first, ask, type } = await askAtDialog(`
      read ahead; printf 'mine\\n${status("done")}'
      sleep 0.3; printf '${status("working")}theirs\\n${status("done")}'`);
    const queued = ask("second");
    for (const data of keys) await type(data);
    expect((await first).reply).toBe("mine");
    expect(await queued).toMatchObject({ status: "done", reply: "got second" });
  },
);

test("a prompt waits for an answer that came too late for a dialog that was interrupted", async () => {
  const { first, ask, type } = await askAtDialog(`
    printf '${status("idle")}'
    sleep 0.3; printf '${status("working")}got %s\\n${status("done")}' "$answer"`);
  const queued = ask("second");
  await type("yes\r");
  expect((await first).status).toBe("interrupted");
  expect(await queued).toMatchObject({ status: "done", reply: "got second" });
});
