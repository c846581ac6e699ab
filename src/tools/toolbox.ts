import type { LiveConfig } from "../config/live-config.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { Approvals } from "../store/approvals.js";
import { Catalog, type Checkout } from "./catalog.js";
import type { Call } from "./manifest-call.js";
import { userCall, withServerTools } from "./user-call.js";

/** The tools as the service has them. */
export class Toolbox {
  readonly catalog: Catalog;

  constructor(
    private readonly config: LiveConfig,
    approvals: Approvals,
    private readonly environmentOf: (workspace: string) => NodeJS.ProcessEnv,
  ) {
    this.catalog = new Catalog(config.paths.toolsDir, approvals);
  }

  async listWithServers(checkout: Checkout): Promise<ResponseOf<"tool.list">> {
    const place = { cwd: checkout.root, env: this.environmentOf(checkout.workspace) };
    const manifests = await this.catalog.list(checkout);
    return withServerTools(manifests, this.config.agentsFile.mcpServers, place);
  }

  /** A call of the user's, which runs in the service. */
  prepare(checkout: Checkout, name: string, args: Record<string, unknown>): Promise<Call> {
    const sources = {
      cwd: checkout.root,
      env: this.environmentOf(checkout.workspace),
      manifest: (wanted: string) => this.catalog.get(checkout, wanted),
      servers: () => this.config.agentsFile.mcpServers,
    };
    return userCall(sources, name, args);
  }
}
