import { hash } from "node:crypto";
import type { LiveConfig } from "../config/live-config.js";
import { errand } from "../platform/errand.js";
import type { Place } from "../platform/programs.js";
import { limits } from "../protocol/limits.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { Approvals } from "../store/approvals.js";
import type { schemaProblems } from "./arguments.js";
import { Catalog, type Checkout } from "./catalog.js";
import type { Call } from "./manifest-call.js";
import { isServerTool } from "./names.js";
import type { userCall, withServerTools } from "./user-call.js";

const userCalls = new URL("./user-call.js", import.meta.url);
const schemas = new URL("./arguments.js", import.meta.url);

/** The tools as the service has them. Ajv and the MCP client are slow, so all that needs them is an errand. */
export class Toolbox {
  readonly catalog: Catalog;
  /** What is wrong with a schema, by its digest. Every manifest is read before each run. */
  readonly #verdicts = new Map<string, Promise<string | null>>();

  constructor(
    private readonly config: LiveConfig,
    approvals: Approvals,
    private readonly environmentOf: (workspace: string) => NodeJS.ProcessEnv,
  ) {
    this.catalog = new Catalog(config.paths.toolsDir, approvals, (all) => this.#check(all));
  }

  async listWithServers(checkout: Checkout): Promise<ResponseOf<"tool.list">> {
    return errand<typeof withServerTools>(
      [userCalls, "withServerTools"],
      [await this.catalog.list(checkout), this.config.agentsFile.mcpServers, this.#place(checkout)],
    );
  }

  /** A call of the user's. Throws if the manifest may not run. */
  async prepare(checkout: Checkout, name: string, args: Record<string, unknown>): Promise<Call> {
    const source = isServerTool(name)
      ? { servers: this.config.agentsFile.mcpServers }
      : { manifest: await this.catalog.get(checkout, name) };
    const order = { ...this.#place(checkout), ...source, name, args };
    return (signal) => errand<typeof userCall>([userCalls, "userCall"], [order], signal);
  }

  #place({ root, workspace }: Checkout): Place {
    return { cwd: root, env: this.environmentOf(workspace) };
  }

  #check(all: Record<string, unknown>[]): Promise<(string | null)[]> {
    const verdicts = this.#verdicts;
    if (verdicts.size > 20 * limits.manifests) verdicts.clear();
    const keyed = all.map((schema) => [hash("sha256", JSON.stringify(schema)), schema] as const);
    const unseen = new Map(keyed.filter(([key]) => !verdicts.has(key)));
    if (unseen.size > 0) {
      const order = [...unseen.values()];
      const found = errand<typeof schemaProblems>([schemas, "schemaProblems"], [order]);
      found.catch(() => verdicts.clear());
      for (const [at, key] of [...unseen.keys()].entries())
        verdicts.set(
          key,
          found.then((problems) => problems[at] ?? null),
        );
    }
    return Promise.all(keyed.map(([key]) => verdicts.get(key) ?? null));
  }
}
