import {
  acrossRestarts,
  type Client,
  type Method,
  type RequestOf,
  type ResponseOf,
} from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import type { ReadyTool } from "../../protocol/tools.js";

export type Colleague = ResponseOf<"delegation.list">["agents"][number];

type Follow = (service: Client) => Promise<never>;

/** The service as the tools see it, through its restarts. */
export class ServiceLink {
  /** Called with the agents that take work whenever they have been read, and so at each change. */
  onAgents = (_: Colleague[]): void => {};
  /** Likewise with the manifests that may run. */
  onTools = (_: ReadyTool[]): void => {};
  readonly #watching = new Set<"agents" | "tools">();

  /** `client` gives a live one. It is asked at each call, and may start the service. */
  constructor(private readonly client: () => Promise<Client>) {}

  async ready(): Promise<Client> {
    const client = await this.client();
    void this.#watch("agents", client, this.#followAgents());
    void this.#watch("tools", client, (service) => this.#followTools(service));
    return client;
  }

  /** For what is safe to send again, so that a restart of the service does not show. */
  async request<M extends Method>(method: M, payload: RequestOf<M>): Promise<ResponseOf<M>> {
    return acrossRestarts(await this.ready(), (service) => service.request(method, payload));
  }

  /** For what is not. */
  async requestOnce<M extends Method>(method: M, payload: RequestOf<M>): Promise<ResponseOf<M>> {
    return (await this.ready()).request(method, payload).catch((error: unknown) => {
      if (!hasCode(error, "not_running")) throw error;
      throw new Error("flickmux went away meanwhile. Call list_agents to see whether it was done.");
    });
  }

  async agents(): Promise<Colleague[]> {
    const { agents } = await this.request("delegation.list", {}).catch(async (error: unknown) => {
      if (!hasCode(error, "unknown_method")) throw error;
      // A service from before an upgrade may still be running.
      const state = await this.request("state.get", {});
      return { agents: state.agents.filter(({ delegable }) => delegable) };
    });
    this.onAgents(agents);
    return agents;
  }

  /** Delegation works without them, as it must with a service from before an upgrade. */
  async tools(): Promise<void> {
    const offer = await this.request("tool.offer", {}).catch(() => null);
    if (offer) this.onTools(offer.tools);
  }

  /** It ends when the service is stopped, and the next call takes it up again. */
  async #watch(what: "agents" | "tools", first: Client, follow: Follow): Promise<void> {
    if (this.#watching.has(what)) return;
    this.#watching.add(what);
    await acrossRestarts(first, (service) =>
      follow(service).catch((error: unknown) =>
        hasCode(error, "unknown_method") ? service.gone() : Promise.reject(error),
      ),
    ).catch(() => {});
    this.#watching.delete(what);
  }

  #followAgents(): Follow {
    let known: { workspace: string; version: string } | undefined;
    return async (service) => {
      for (;;) {
        // Only a change is a reason to list them: that would open a workspace that has been closed.
        if (known && !(await service.request("delegation.watch", known)).changed) continue;
        const { agents, workspace, version } = await service.request("delegation.list", {});
        known = { workspace, version };
        this.onAgents(agents);
      }
    };
  }

  async #followTools(service: Client): Promise<never> {
    for (let version: string | undefined; ; ) {
      const offer = await service.request("tool.offer", { version });
      version = offer.version;
      this.onTools(offer.tools);
    }
  }
}
