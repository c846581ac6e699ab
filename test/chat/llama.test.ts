import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Instance } from "../support/instance.js";
import { tinyModel } from "./llama-model.js";
import { keys, modelAgent, openProject } from "./model-rig.js";

const window = 2048;

/** Unlike chatml, it has a way to call tools. */
const toolTemplate = `{% for tool in tools or [] %}{{ tool | tojson }}
{% endfor %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

async function llamaServer(setting: string) {
  const place = new Instance();
  place.write("tiny.gguf", tinyModel());
  place.write("tools.jinja", toolTemplate);
  const flags = `--model tiny.gguf --alias tiny ${setting} --parallel 1 --threads 1 --host 127.0.0.1 --port 0 --api-key ${keys.MY_KEY}`;
  const { stderr } = place.spawn(resolve("test/chat/llama/bin/llama-server"), flags.split(" "));
  const line = await stderr.next((line) => line.includes("listening on"));
  return { url: /http:\S+/.exec(line)?.[0], log: stderr };
}

test("a model agent talks with llama.cpp, and overflows its context", async () => {
  const llama = await llamaServer(`--chat-template chatml --ctx-size ${window}`);
  const handy = await llamaServer("--chat-template-file tools.jinja --ctx-size 8192");
  const own = { model: "tiny", apiKeyEnv: "MY_KEY" };
  const p = await openProject([
    modelAgent("local", llama, own),
    modelAgent("handy", handy, own),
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

  expect(await p.ask("handy", "hello")).toMatchObject({ status: "done", message: null });
  await handy.log.next((line) => line.includes("total time"));
  expect(handy.log.items.filter((line) => /pars.*grammar/.test(line))).toEqual([]);

  const { findings } = await p.json("doctor");
  expect(findings).toContainEqual({
    check: "agent local",
    level: "ok",
    message: `${llama.url}/v1 has tiny. Its models: tiny`,
  });
});
