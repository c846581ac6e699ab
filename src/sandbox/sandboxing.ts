import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RunWrapper } from "../agents/drivers/driver.js";
import type { AgentDefinition } from "../config/agents.js";
import type { RunSpec } from "../host/protocol.js";
import type { AgentInstance } from "../store/instances.js";
import type { SandboxParts } from "./agent.js";

/** What the service has of sandboxes. The rest is loaded when a sandboxed agent starts. */
export class Sandboxing implements RunWrapper {
  readonly #parts: SandboxParts;

  constructor(parts: Omit<SandboxParts, "door">) {
    this.#parts = { ...parts, door: join(parts.folder, "door") };
  }

  appliesTo({ sandbox }: AgentDefinition): boolean {
    return Boolean(sandbox);
  }

  findsProgram({ sandbox }: AgentDefinition): boolean {
    return Boolean(sandbox?.image);
  }

  async wrap(
    spec: RunSpec,
    definition: AgentDefinition,
    instance: AgentInstance,
  ): Promise<RunSpec> {
    const { confineAgent } = await import("./agent.js");
    return confineAgent(spec, definition, instance, this.#parts);
  }

  /** Lets the sandboxes that are running reach sockets that have been made anew. */
  async mend(): Promise<void> {
    if (existsSync(this.#parts.door)) (await import("./door.js")).renewDoor(this.#parts);
  }
}
