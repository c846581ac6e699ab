import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { never } from "../agents/rig/index.js";
import { Instance } from "../support/instance.js";
import {
  answers,
  events,
  keys,
  modelAgent,
  openProject,
  script,
  scriptedServer,
  streams,
} from "./model-rig.js";

const failed = (text: string) => ({
  status: "failed",
  reply: null,
  message: expect.stringContaining(text),
});

test("whatever the server does, the turn's outcome is true, and the next turn works", async () => {
  const server = await scriptedServer();
  const p = await openProject(
    [
      modelAgent("cloud", server, { apiKeyEnv: "MY_KEY" }),
      modelAgent("hasty", server, { timeoutSeconds: 2, allow: ["run"] }),
      modelAgent("keyless", server, { apiKeyEnv: "NO_SUCH_KEY", fallback: ["hasty"] }),
    ],
    {
      ...keys,
      OPENAI_API_KEY: "unnamed",
      OPENAI_ORG_ID: "unnamed",
      OPENAI_CUSTOM_HEADERS: "X-Own: unnamed",
      OPENAI_BASE_URL: `${server.url}/unnamed`,
    },
  );
  const after = (...mishaps) => {
    server.mishaps.push(...mishaps);
    return p.ask("cloud", script(server, ["Fine."]));
  };

  const split = await after(async (response) => {
    const halves = [{ reasoning: "Hmm." }, { content: "Grüße 好 \ud83d" }, { content: "\ude80" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const byte of Buffer.from(events(halves))) {
      await new Promise((sent) => response.write(Buffer.of(byte), sent));
      await nextTurn();
    }
    response.end();
  });
  expect(split).toMatchObject({ status: "done", reply: "Grüße 好 🚀" });
  await p.shows("cloud", "Hmm. Grüße 好 🚀");

  expect(await after(429, 500)).toMatchObject({ status: "done", reply: "Fine." });
  expect(await after(429, 429, 429, 429)).toMatchObject(failed("429 Not now"));
  const wait = (seconds) => answers(429, { message: "Slow down" }, { "retry-after": seconds });
  expect(await after(wait("3600"))).toMatchObject(failed("Slow down"));
  const waiting = after(wait("55"));
  await p.shows("cloud", "Trying again in 55 s.");
  await p.request("agent.interrupt", { agent: "cloud" });
  expect(await waiting).toMatchObject({ status: "interrupted" });

  expect(await after("break")).toMatchObject(failed("broke off"));
  expect(await after(streams(events([{ content: "Half" }], null)))).toMatchObject(
    failed("broke off"),
  );
  const noReason = `${events([{ content: "Whole" }], null)}data: [DONE]\n\n`;
  expect(await after(streams(noReason))).toMatchObject({ status: "done", reply: "Whole" });
  let isClosed = false;
  const endless = (response) =>
    response.on("close", () => (isClosed = true)).write('data: {"choices":7}\n\n');
  expect(await after(endless)).toMatchObject(failed("other than a Chat Completions chunk"));
  await expect.poll(() => isClosed).toBe(true);
  expect(await after(streams('data: {"error":{"message":"Gone"}}\n\n'))).toMatchObject(
    failed("Gone"),
  );
  expect(await after(streams(events([{ content: "So" }], "length")))).toMatchObject({
    status: "done",
    reply: "So",
    message: expect.stringContaining("cut short"),
  });
  const toolless = answers(400, { error: { message: "gemma does not support tools" } });
  expect(await after(toolless)).toMatchObject(failed('"tools": false'));
  const moved = answers(307, {}, { location: `${server.url}/v1/chat/completions` });
  expect(await after(moved)).toMatchObject(failed("Redirects are not followed"));
  const echo = answers(401, { error: { message: `Incorrect key: ${keys.MY_KEY}` } });
  expect(await after(echo)).toMatchObject(failed("Incorrect key: [MY_KEY]. Check the key in"));
  await p.shows("cloud", "Incorrect key: [MY_KEY]");
  expect(await after()).toMatchObject({ status: "done", reply: "Fine.", message: null });

  const count = server.requests.items.length;
  expect(await p.ask("keyless", "Hello")).toMatchObject(failed("NO_SUCH_KEY, the key of keyless"));
  expect(server.requests.items).toHaveLength(count);

  const silent = failed("silent for 2 s");
  expect(await p.ask("hasty", script(server, ["So far", never]))).toMatchObject(silent);
  server.mishaps.push(never);
  expect(await p.ask("hasty", "Hello")).toMatchObject(silent);
  const slowTool = { tool: "run", input: { command: "sleep 2.2" } };
  expect(await p.ask("hasty", script(server, [slowTool], ["Waited."]))).toMatchObject({
    status: "done",
  });
  const { headers } = server.requests.items.at(-1);
  expect(headers.authorization).toBeUndefined();
  expect(JSON.stringify(headers)).not.toContain("unnamed");
});

test("a turn falls back when its server goes away, but not after a tool has run", async () => {
  const [cloud, local] = [await scriptedServer(), await scriptedServer()];
  const port = Number(new URL(cloud.url).port);
  // As on a train: the handshake is never answered.
  const tunnel = createServer((socket) => socket.resume().on("error", () => {}));
  await once(tunnel.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void tunnel.close());
  const url = `https://127.0.0.1:${(tunnel.address() as AddressInfo).port}`;
  const [broken, spare] = [await scriptedServer(), await scriptedServer()];
  broken.mishaps.push("break");
  const p = await openProject([
    modelAgent("cloud", cloud, { apiKeyEnv: "MY_KEY", fallback: ["local"] }),
    modelAgent("local", local, { tools: false }),
    modelAgent("far", { url }, { fallback: ["farther", "spare"] }),
    modelAgent("farther", broken, { fallback: ["cloud"] }),
    modelAgent("spare", spare),
  ]);
  const onTrain = p.ask("far", script(spare, ["Third."]));
  expect((await p.ask("cloud", script(cloud, ["From above."]))).message).toBeNull();

  cloud.stop();
  const marker = script(local, ["From here."]);
  const fallen = await p.ask("cloud", marker);
  expect(fallen).toMatchObject({ status: "done", reply: "From here." });
  expect(fallen.message).toMatch(/cloud cannot be reached.*ECONNREFUSED.*local \(local-model\)/);
  await p.shows("cloud", "Falling back to local (local-model).");
  const [{ headers, messages, body }] = local.requests.items;
  expect([headers.authorization, body.tools]).toEqual([undefined, undefined]);
  expect(messages[2].text).toBe("From above.");
  await expect
    .poll(() => p.request("usage.get", { turn: fallen.turnId }))
    .toMatchObject({ models: ["local-model"], ...local.tokensFor(marker) });

  await cloud.start(port);
  expect(await p.ask("cloud", script(cloud, ["Back."]))).toMatchObject({ reply: "Back." });
  for (const mishaps of [["break"], [500, 429]] as const) {
    cloud.mishaps.push(...mishaps);
    expect(await p.ask("cloud", marker)).toMatchObject({ status: "done", reply: "From here." });
  }

  const asked = local.requests.items.length;
  cloud.mishaps.push(answers(401, { error: "Who?" }));
  expect(await p.ask("cloud", marker)).toMatchObject(failed("Who?"));
  const leaving = script(cloud, [{ tool: "list", input: {} }], ["And", () => cloud.stop()]);
  expect(await p.ask("cloud", leaving)).toMatchObject(failed("A tool has already run"));
  expect(local.requests.items).toHaveLength(asked);

  local.mishaps.push("break");
  expect(await p.ask("cloud", marker)).toMatchObject(failed("cloud cannot be reached"));
  await cloud.start(port);
  const askedAbove = cloud.requests.items.length;
  local.mishaps.push("break");
  expect(await p.ask("local", marker)).toMatchObject(failed("broke off"));
  expect(await onTrain).toMatchObject({
    reply: "Third.",
    message: expect.stringMatching(/no connection within 5 s.*farther broke off.*spare/),
  });
  expect(cloud.requests.items).toHaveLength(askedAbove);
});

test("doctor checks each endpoint and its key, and lists its models", async () => {
  const [server, gone] = [await scriptedServer(), await scriptedServer()];
  server.models = ["good-model:latest", "other"];
  const agents = [
    modelAgent("good", server, { apiKeyEnv: "MY_KEY" }),
    modelAgent("missing", server),
    modelAgent("keyless", server, { apiKeyEnv: "NO_SUCH_KEY" }),
    modelAgent("astray", server, { baseUrl: server.url }),
    modelAgent("down", gone),
  ];
  gone.stop();
  const { findings } = await new Instance({ agents, env: keys }).json(["doctor"]);
  const found = (level, text) => ({ level, message: expect.stringContaining(text) });
  expect(findings.filter(({ check }) => check.startsWith("agent "))).toMatchObject([
    found("ok", "Its models: good-model:latest, other"),
    found("warning", "does not list missing-model"),
    found("failure", "NO_SUCH_KEY"),
    found("warning", "not with a list of models"),
    found("failure", "ECONNREFUSED"),
  ]);
});
