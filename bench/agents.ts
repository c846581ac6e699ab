// From a model's last token to the caller of `ask`, through each real agent CLI.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { columns } from "../src/cli/output.js";
import { type Client, connect } from "../src/client/index.js";
import { type CliKind, cliKinds, prepareCli } from "../test/agents/rig/clis.js";
import { ModelServer } from "../test/agents/rig/model-server.js";
import { percentiles } from "./percentiles.js";
import { bareEnvironment, cliPath, end, ready } from "./scratch-service.js";

const warmUpTurns = 3;
const turns = 40;
/** A real stream lasts long enough for the agent to finish drawing the prompt. */
const streamMs = 300;

async function measure(kind: CliKind, client: Client, model: ModelServer): Promise<number[]> {
  const samples: number[] = [];
  for (let turn = 0; turn < warmUpTurns + turns; turn++) {
    const prompt = `${kind}${turn}x`;
    model.when(prompt, ["Reply ", () => delay(streamMs), `${turn}.`]);
    const result = await client.request("agent.ask", { agent: kind, prompt });
    const answeredAt = performance.now();
    const sentAt = model.requests.items.find(({ marker }) => marker === prompt)?.lastTokenAt;
    if (result.reply !== `Reply ${turn}.` || !sentAt) throw new Error(JSON.stringify(result));
    samples.push(answeredAt - sentAt);
  }
  return samples.slice(warmUpTurns);
}

const model = await new ModelServer().start();
const workspace = realpathSync(mkdtempSync(join(tmpdir(), "flickmux-bench-")));
const home = join(workspace, "home");
mkdirSync(home);
const agents = cliKinds.map((kind) => prepareCli(kind, { home, workspace, modelUrl: model.url }));
writeFileSync(join(workspace, "agents.json"), JSON.stringify({ notifications: false, agents }));
const service = spawn(process.execPath, [cliPath, "serve"], {
  cwd: workspace,
  env: { ...bareEnvironment(""), HOME: home, FLICKMUX_HOME: workspace },
  stdio: ["ignore", "ignore", "ignore", "ipc"],
});
let client: Client | undefined;
try {
  await ready(service);
  client = await connect({ home: workspace });
  const rows = [["Last token to reply", "p50 ms", "worst ms"]];
  for (const kind of cliKinds) {
    const samples = await measure(kind, client, model);
    rows.push([kind, percentiles(samples).p50.toFixed(0), Math.max(...samples).toFixed(0)]);
  }
  console.log(columns(rows));
} finally {
  client?.close();
  await end(service);
  model.stop();
  rmSync(workspace, { recursive: true, force: true });
}
