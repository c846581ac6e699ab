import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { familyOf, killAll, type Lineage, lineageOf, startTimesOf } from "../platform/family.js";
import { endWithThisProcess, type ReaperOrder } from "../platform/reaper.js";

/** The SDK ends only the program that it started, and behind `npx` or `uvx` that is not the server. */
export class ServerProcess extends StdioClientTransport {
  #running: { lineage: Lineage; reaper: ReaperOrder } | undefined;
  #closed: Promise<void> | undefined;

  override async start(): Promise<void> {
    await super.start();
    if (this.pid === null || process.platform === "win32") return;
    const lineage = lineageOf(this.pid);
    this.#running = { lineage, reaper: endWithThisProcess(lineage) };
  }

  override close(): Promise<void> {
    this.#closed ??= this.#end();
    return this.#closed;
  }

  async #end(): Promise<void> {
    if (!this.#running) return super.close();
    const { lineage, reaper } = this.#running;
    const family = this.pid === null ? [] : await familyOf(lineage).catch(() => []);
    const traced = { ...lineage, known: startTimesOf(family) };
    reaper.update(traced);
    await super.close();
    if (family.length > 1) await killAll(traced);
    reaper.withdraw();
  }
}
