import { renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Claim } from "../platform/claim.js";
import { mendHookProgram } from "../platform/hook-program.js";
import type { Paths } from "../platform/paths.js";
import { renewPrivateFolder } from "../platform/private-folder.js";
import { toFailure } from "../protocol/errors.js";
import { type Connection, readConnection } from "../transport/connection-file.js";
import type { ControlServer } from "../transport/control-server.js";
import { hasLostItsFile } from "../transport/endpoints.js";
import type { Parts } from "./parts.js";

/** The files by which clients find the service. A `/tmp` cleaner may delete any of them. */
export class Presence {
  readonly #readyAt = new Date();
  #problem: string | null = null;

  constructor(
    private readonly paths: Paths,
    private readonly claim: Claim,
    private readonly servers: Record<"control" | "delegation", ControlServer>,
    private readonly connection: Connection,
    private readonly parts: Parts,
  ) {}

  announce(): void {
    const { protocol, pid, delegation: control } = this.connection;
    const { key } = this.parts.endpoints.delegation;
    this.#write(this.paths.delegationFile, { protocol, pid, control, key });
    this.#write(this.paths.connectionFile, this.connection);
  }

  /** Readers see the whole file or none. */
  #write(file: string, content: object): void {
    // On Windows a file gets its privacy from the folder that it is made in, and keeps it when moved.
    const draft =
      process.platform === "win32" ? join(this.parts.host.folder, basename(file)) : `${file}.new`;
    writeFileSync(draft, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600 });
    // `doctor` takes the file's age for the service's.
    utimesSync(draft, this.#readyAt, this.#readyAt);
    renameSync(draft, file);
  }

  withdraw(): void {
    rmSync(this.paths.connectionFile, { force: true });
    rmSync(this.paths.delegationFile, { force: true });
  }

  /** Puts back whatever has gone. */
  async mend(): Promise<void> {
    let problem: string | null = null;
    try {
      if (!this.claim.renew()) {
        console.error(`${this.paths.lockFile} was deleted, and another service has taken over.`);
        return this.parts.shutdown.abort();
      }
      await this.#mendSockets();
      await this.parts.sandboxing.mend();
      mendHookProgram(this.paths);
      const { connectionFile, delegationFile } = this.paths;
      if (!readConnection(connectionFile) || !readConnection(delegationFile)) this.announce();
    } catch (error) {
      problem = toFailure(error).message;
      // Clients must not be sent to a folder that another user may have taken.
      this.withdraw();
    }
    if (problem && problem !== this.#problem) console.error(problem);
    this.#problem = problem;
    this.claim.note(problem);
  }

  async #mendSockets(): Promise<void> {
    const { endpoints, events, host, input } = this.parts;
    renewPrivateFolder(host.folder);
    // The input process binds this one as it starts, and its supervisor starts it again.
    if (input.status.pid && hasLostItsFile(endpoints.gestures)) await input.process.stop();
    if (hasLostItsFile(endpoints.events)) events.publisher.rebind(endpoints.events);
    if (hasLostItsFile(endpoints.control)) this.servers.control.rebind(endpoints.control);
    const { control: forAgents } = endpoints.delegation;
    if (hasLostItsFile(forAgents)) this.servers.delegation.rebind(forAgents);
  }
}
