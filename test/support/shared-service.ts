// One service for all the tests of a file, since starting one costs more than most tests do.
import { readFileSync } from "node:fs";
import { afterAll, onTestFinished } from "vitest";
import { connect } from "../../src/client/index.js";
import { drive } from "./driver.js";
import { Instance } from "./instance.js";
import { startTeam } from "./team.js";

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});
const shared = new Instance({ onEnd: (cleanup) => cleanups.push(cleanup) });
let serving;

/**
 * A home of its own, which is a workspace of the file's service. There is one at a time, since its
 * agents.json replaces the service's. A test that ends the service, or looks at its files, needs an
 * `Instance`.
 */
export class Tenant extends Instance {
  constructor({ agents, env } = {}) {
    super({ agents, env: { ...env, FLICKMUX_HOME: shared.home } });
  }

  async serve() {
    serving ??= shared.serve();
    await serving;
    shared.write("agents.json", readFileSync(this.file("agents.json")));
    await this.#request("config.reload", {});
    await this.#request("workspace.open", { environment: this.env });
    onTestFinished(() => this.#request("workspace.close", { force: true }));
    return this.observe();
  }

  observe(workspace = this.home) {
    return shared.observe(workspace);
  }

  /** On a new connection, since the test may have restarted the service. */
  async #request(method, payload) {
    const client = await connect({ home: shared.home, workspace: this.home });
    await client.request(method, payload).finally(() => client.close());
  }
}

/** As `startAgents`. */
export async function shareAgents(...agents) {
  const instance = new Tenant({ agents });
  return { instance, ...(await drive(instance, agents[0].id)) };
}

/** As `startTeam`. */
export function shareTeam(settings) {
  return startTeam(settings, new Tenant());
}
