import {
  acrossRestarts,
  type Client,
  type Method,
  type RequestOf,
  type ResponseOf,
} from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";

export type Colleague = ResponseOf<"delegation.list">["agents"][number];

/** The service as the tools see it, through its restarts. */
export class ServiceLink {
  /** Called with the agents that take work whenever they have been read, and so at each change. */
  onAgents = (_: Colleague[]): void => {};
  #isWatching = false;

  /** `client` gives a live one. It is asked at each call, and may start the service. */
  constructor(private readonly client: () => Promise<Client>) {}

  async ready(): Promise<Client> {
    const client = await this.client();
    if (!this.#isWatching) void this.#watch(client);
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

  /** It ends when the service is stopped, and the next call takes it up again. */
  async #watch(first: Client): Promise<void> {
    this.#isWatching = true;
    let known: { workspace: string; version: string } | undefined;
    const follow = async (service: Client): Promise<never> => {
      for (;;) {
        // Only a change is a reason to list them: that would open a workspace that has been closed.
        if (known && !(await service.request("delegation.watch", known)).changed) continue;
        const { agents, workspace, version } = await service.request("delegation.list", {});
        known = { workspace, version };
        this.onAgents(agents);
      }
    };
    await acrossRestarts(first, (service) =>
      follow(service).catch((error: unknown) =>
        hasCode(error, "unknown_method") ? service.gone() : Promise.reject(error),
      ),
    ).catch(() => {});
    this.#isWatching = false;
  }
}
