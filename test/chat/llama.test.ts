import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Instance } from "../support/instance.js";
import { tinyModel } from "./llama-model.js";
import { keys, modelAgent, openProject } from "./model-rig.js";

const window = 2048;

async function llamaServer() {
  const place = new Instance();
  place.write("tiny.gguf", tinyModel());
  const flags = `--model tiny.gguf --alias tiny --chat-template chatml --ctx-size ${window} --parallel 1 --threads 1 --host 127.0.0.1 --port 0 --api-key ${keys.MY_KEY}`;
  const { stderr } = place.spawn(resolve("test/chat/llama/bin/llama-server"), flags.split(" "));
  const line = await stderr.next((line) => line.includes("listening on"));
  return { url: /http:\S+/.exec(line)?.[0], log: stderr };
}

test("a model agent talks with llama.cpp, and overflows its context", async () => {
  const llama = await llamaServer();
  const own = { model: "tiny", apiKeyEnv: "MY_KEY" };
  const p = await openProject([
    modelAgent("local", llama, own),
    modelAgent("wordy", llama, { ...own, instructions: "Be brief. ".repeat(400), tools: false }),
  ]);
  const overflows = () =>
    llama.log.items.filter((line) => /error.*exceeds the available/.test(line));
  const say = async (prompt: string) => {
    const { status, reply, message, turnId } = await p.ask("local", prompt);
    expect({ status, reply }).toEqual({ status: "done", reply: expect.stringMatching(/^[a-z]+$/) });
    await p.shows("local", reply);
    const used = () => p.request("usage.get", { turn: turnId });
    await expect.poll(used).toMatchObject({ models: ["tiny"] });
    return { message, ...(await used()) };
  };

  const [first, second] = [await say("hello"), await say("hello")];
  expect([first.message, second.message]).toEqual([null, null]);
  expect(second.inputTokens).toBeGreaterThan(first.inputTokens + first.outputTokens);
  expect(overflows()).toEqual([]);

  // Each of these characters is a token, which is four times what flickmux estimates.
  await say("x".repeat(window / 2));
  expect((await say("y".repeat(window / 2))).message).toMatch(/Cut to fit.*round/);
  await expect.poll(overflows).not.toEqual([]);

  const huge = await say(`start ${"w".repeat(20 * window)} end`);
  expect(huge.message).toContain("the middle of the prompt");
  expect(huge.inputTokens).toBeGreaterThan(window / 4);
  await p.shows("local", "the middle of the prompt.");
  await say("still there");

  expect(await p.ask("wordy", "hello")).toMatchObject({
    status: "failed",
    message: expect.stringMatching(/^Not even a part.*exceeds the available context size/),
  });
  const { findings } = await p.json("doctor");
  expect(findings).toContainEqual({
    check: "agent local",
    level: "ok",
    message: `${llama.url}/v1 has tiny. Its models: tiny`,
  });
});
