import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import type * as DBus from "@jellybrick/dbus-next";

const name = "org.freedesktop.login1";
export const root = "/org/freedesktop/login1";
const busName = "org.freedesktop.DBus";
/** The reference library's own limit. */
const usualPatienceMs = 25_000;

/** The library tells of a connection's end only here, which is why its version is pinned. */
type Bus = DBus.MessageBus & NodeJS.EventEmitter & { _connection: NodeJS.EventEmitter };

/** A connection to the system bus, for what logind knows. */
export class Logind {
  /** Settles when the bus has gone, or could not be reached. */
  readonly lost: Promise<unknown>;
  // Its CommonJS build takes 1 MiB less than its ES module, and under half the time to load.
  readonly #library: typeof DBus = createRequire(import.meta.url)("@jellybrick/dbus-next");
  readonly #bus = this.#library.systemBus() as Bus;

  /** Null where there is no system bus, and then the library is not loaded. */
  static connect(patienceMs = usualPatienceMs): Logind | null {
    const address = process.env.DBUS_SYSTEM_BUS_ADDRESS;
    const exists = address ? address !== "disabled:" : existsSync("/run/dbus/system_bus_socket");
    return process.platform === "linux" && exists ? new Logind(patienceMs) : null;
  }

  private constructor(private readonly patienceMs: number) {
    this.lost = new Promise((resolve) => {
      this.#bus.on("error", resolve);
      this.#bus._connection.on("end", resolve);
    });
  }

  async get<T>(path: string, kind: "Session" | "Seat", property: string): Promise<T> {
    const [variant] = await this.#call(
      { destination: name, path, interface: `${busName}.Properties`, member: "Get" },
      `${name}.${kind}`,
      property,
    );
    return (variant as DBus.Variant<T>).value;
  }

  async isRunning(): Promise<boolean> {
    return (await this.#askBus("NameHasOwner", name))[0] === true;
  }

  /** Calls `onNews` whenever logind comes or goes, or a property of a seat or session changes. */
  async listen(onNews: () => void): Promise<void> {
    this.#bus.on("message", ({ member }: DBus.Message) => {
      if (member === "PropertiesChanged" || member === "NameOwnerChanged") onNews();
    });
    for (const rule of [
      `sender='${busName}',member='NameOwnerChanged',arg0='${name}'`,
      `sender='${name}',member='PropertiesChanged',arg0='${name}.Session'`,
      `sender='${name}',member='PropertiesChanged',arg0='${name}.Seat'`,
    ]) {
      await this.#askBus("AddMatch", `type='signal',${rule}`);
    }
  }

  close(): void {
    // Until the next turn of the loop, the library may have no socket to close.
    setImmediate(() => this.#bus.disconnect());
  }

  #askBus(member: string, word: string): Promise<unknown[]> {
    const path = "/org/freedesktop/DBus";
    return this.#call({ destination: busName, path, interface: busName, member }, word);
  }

  async #call(
    method: Record<"destination" | "path" | "interface" | "member", string>,
    ...body: string[]
  ): Promise<unknown[]> {
    const signature = "s".repeat(body.length);
    const reply = await Promise.race([
      this.#bus.call(new this.#library.Message({ ...method, signature, body })),
      this.lost.then(() => null),
      delay(this.patienceMs, null, { ref: false }),
    ]);
    if (!reply) throw new Error(`${method.destination} does not answer.`);
    return reply.body;
  }
}
