// An interrupt stops a program with a status, and loses nothing that the program has written.
import { expect, test } from "vitest";
import { Tenant } from "../../support/shared-service.js";

/** Runs `body` in Node, asks it something, and interrupts it once it says that it is blocked. */
async function interrupted(body) {
  const script = `
    const say = (text) => process.stdout.write(text);
    const status = (state) => say("\\x1b]7501;state=" + state + "\\x07");
    ${body}
    status("idle");`;
  const agents = [{ id: "one", command: process.execPath, args: ["-e", script] }];
  const { client, stateWhere } = await new Tenant({ agents }).serve();
  const answer = client.request("agent.ask", { agent: "one", prompt: "go", waitOnDialog: true });
  await stateWhere(({ agents }) => agents[0].dialog);
  await client.request("action.run", { action: "agent.interrupt" });
  return answer;
}

test("output that is on its way arrives, since it may hold the end of the turn", async () => {
  // The padding fills the terminal's buffers, and is not part of the reply.
  const answer = interrupted(`
    let count = 0;
    let next;
    function flood() {
      say(++count + "\\n" + "\\x1b[m".repeat(2000));
      next = setImmediate(flood);
    }
    process.stdin.once("data", () => { status("working"); status("blocked"); flood(); });
    process.on("SIGINT", () => { clearImmediate(next); say("of " + count + "\\n"); status("idle"); });`);
  const { status, reply } = await answer;
  expect(status).toBe("interrupted");
  const numbers = reply.match(/\d+/g).map(Number);
  const count = numbers.pop();
  expect(numbers.length).toBeGreaterThan(1);
  expect(numbers).toEqual(numbers.map((_, index) => count - numbers.length + 1 + index));
});

test("a program that reads Ctrl-C as a key gets the key, and no signal", async () => {
  const answer = interrupted(`
    process.stdin.on("data", (keys) => {
      if (keys.includes(3)) { say("a key\\n"); return status("idle"); }
      process.stdin.setRawMode(true);
      status("working");
      status("blocked");
    });`);
  expect(await answer).toMatchObject({ status: "interrupted", reply: "a key" });
});

test("the lines of its prompt that a program has not read are thrown away", async () => {
  const status = (state) => `printf '\\033]7501;state=${state}\\007'`;
  const script = `
    trap : INT; ${status("idle")}
    read first; ${status("working")}; sh -c "${status("blocked")}; exec sleep 600"; ${status("idle")}
    while read line; do ${status("working")}; echo "$line" >>got; cat got; ${status("done")}; done`;
  const agents = [{ id: "one", command: "sh", args: ["-c", script] }];
  const { client, stateWhere } = await new Tenant({ agents }).serve();
  const ask = (prompt) => client.request("agent.ask", { agent: "one", prompt, waitOnDialog: true });
  const first = ask("first\nunread");
  await stateWhere(({ agents }) => agents[0].dialog);
  await client.request("action.run", { action: "agent.interrupt" });
  expect((await first).status).toBe("interrupted");
  expect(await ask("next")).toMatchObject({ status: "done", reply: "next" });
});
