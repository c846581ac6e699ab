import { mkdirSync } from "node:fs";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { ModelServer, type Part } from "../agents/rig/model-server.js";
import { Instance } from "../support/instance.js";

export const keys = { MY_KEY: "made-up-key-0123456789" };

export async function scriptedServer() {
  const server = await new ModelServer().start();
  server.takesAll = true;
  onTestFinished(() => server.stop());
  return server;
}

export function modelAgent(id: string, { url }: { url: string }, more = {}) {
  return { id, kind: "model", baseUrl: `${url}/v1`, model: `${id}-model`, ...more };
}

/** A whole response, written by hand. Each delta is a chunk, and so is the reason for its end. */
export function events(deltas: object[], finish_reason: string | null = "stop"): string {
  return [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }]
    .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    .join("");
}

export const streams = (text: string) => (response) =>
  response.writeHead(200, { "content-type": "text/event-stream" }).end(text);

export const answers =
  (status: number, body: unknown, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));

let markers = 0;

/** Scripts a turn, and returns the word that its prompt must hold. */
export function script(server: ModelServer, ...responses: Part[][]): string {
  const marker = `turn${++markers}x`;
  server.when(marker, ...responses);
  return marker;
}

/** The results of tools that the server was last sent. */
export function resultsIn(server: ModelServer): string[] {
  const { messages } = server.requests.items.at(-1);
  return messages.filter(({ role }) => role === "tool").map(({ text }) => text);
}

/** A service with these agents, and a client in a project folder. The profile exports `variables`. */
export async function openProject(agents: object[], variables: Record<string, string> = keys) {
  const instance = new Instance();
  instance.write("agents.json", { notifications: false, agents });
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}='${value}'\n`);
  instance.write(".profile", exports.join(""));
  const folder = instance.file("project");
  mkdirSync(folder);
  await instance.serve();
  let seen = await instance.observe(folder);

  const request = (method, payload = {}): Promise<any> => seen.client.request(method, payload);
  const screen = async (agent) => (await request("terminal.read", { agent })).data;
  const status = async (agent) =>
    (await request("state.get")).agents.find(({ id }) => id === agent);
  const project = {
    instance,
    folder,
    request,
    screen,
    status,
    cli: (...args: string[]) => instance.cli(args, { cwd: folder }),
    json: (...args: string[]) => instance.json(args, { cwd: folder }),
    ask: (agent, prompt, more = {}) =>
      request("agent.ask", { agent, prompt, waitOnDialog: true, ...more }),
    /** Waits for text on its screen, however that is wrapped. */
    shows: (agent, text: string) =>
      expect
        .poll(async () => (await screen(agent)).replace(/\s/g, ""))
        .toContain(text.replace(/\s/g, "")),
    /** Waits until it asks something that holds `text`, and gives the means to answer. */
    async question(agent, text: string) {
      await expect.poll(async () => (await status(agent)).request?.text).toContain(text);
      const asked = (await status(agent)).request;
      const answer = (allow: boolean) =>
        request("permission.answer", { agent, request: asked.id, allow });
      return { text: asked.text, answer };
    },
    async reconnect() {
      seen = await instance.observe(folder);
    },
  };

  let screens: string[] = [];
  onTestFinished(async () => {
    screens = await Promise.all(agents.map(({ id }: any) => screen(id).catch(() => "")));
  });
  onTestFailed(() => console.error(screens.join("\n=====\n")));
  return project;
}
