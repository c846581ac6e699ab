import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { limits } from "../../src/protocol/limits.js";
import { cliPath, Instance, statusAgent } from "../support/instance.js";
import { Tenant } from "../support/shared-service.js";

const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** Only a shell can give an argument that is not UTF-8, or a pipe that never ends. */
async function inShell(instance, script) {
  const line = `flickmux() { "$0" "${cliPath}" "$@"; }; ${script}`;
  const { exited, stderr } = instance.spawn("sh", ["-c", line, process.execPath]);
  return { code: await exited, stderr: stderr.items.join("\n") };
}

test.each([
  [String.raw`printf 'caf\351' | flickmux ask a -`, /on stdin is not UTF-8.*iconv/],
  [String.raw`printf '\377\376a\0b' | flickmux relay - --via a`, /on stdin is not UTF-8/],
  [String.raw`flickmux ask a "$(printf 'caf\351')"`, /prompt is not UTF-8/],
  [String.raw`flickmux relay p --via a --instruct "$(printf 'a=caf\351')"`, /is not UTF-8/],
  ["yes | flickmux recognize -", `limit of ${limits.pipedStrokeBytes} bytes`],
  ["yes | flickmux record mine --from -", `limit of ${limits.pipedStrokeBytes} bytes`],
  ["yes | flickmux ask a -", `limit of ${limits.promptBytes} bytes`],
  [String.raw`(printf '\377\376'; yes) | flickmux relay - --via a`, `${limits.promptBytes} bytes`],
])("%s is refused", async (script, words) => {
  const { code, stderr } = await inShell(new Instance({ agents: [statusAgent("a")] }), script);
  expect(stderr).toMatch(words);
  expect(code).toBe(1);
});

test("text on stdin arrives as it was written, up to the limit", async () => {
  const instance = new Tenant({ agents: [statusAgent("a")] });
  await instance.serve();
  // Line breaks at the end count towards the limit, and are not sent.
  const atLimit = (text) => text + "\n".repeat(limits.promptBytes - Buffer.byteLength(text));
  for (const [input, reply] of [
    [utf16("café 🙂").swap16(), "a: café 🙂"],
    [utf16(atLimit("wide")), "a: wide"],
    [`\uFEFF${atLimit("a real \uFFFD")}`, "a: a real \uFFFD"],
  ]) {
    expect(await instance.json(["ask", "a", "-"], { input })).toMatchObject({ reply });
  }
});

test("attached text that is not UTF-8 is refused, or marked in a diff", async () => {
  const instance = new Tenant({ agents: [statusAgent("a")] });
  const { client } = await instance.serve();
  async function attach(spec) {
    const turnId = crypto.randomUUID();
    await client.request("agent.ask", { agent: "a", prompt: "p", with: [spec], turnId });
    const { sessions } = await client.request("history.list", {});
    const { turns } = await client.request("history.get", { session: sessions[0].id });
    return turns.find(({ id }) => id === turnId).prompt;
  }
  instance.write("old.txt", latin1("tea\ncafé\n"));
  instance.write("wide.txt", utf16("café \uFFFD"));
  await expect(attach("file:old.txt")).rejects.toThrow("old.txt is not UTF-8 at line 2");
  expect(await attach("file:old.txt:1")).toContain("\ntea\n");
  expect(await attach("file:wide.txt")).toContain("\ncafé \uFFFD\n");

  for (const args of [["init"], ["add", "old.txt"]])
    execFileSync("git", args, { cwd: instance.home, env: instance.env, stdio: "ignore" });
  expect(await attach("diff")).toContain("[a changed file is not UTF-8");
});
