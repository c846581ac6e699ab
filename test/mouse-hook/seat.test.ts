import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchSeat } from "../../src/desktop/session-lock.js";
import { Feed } from "../support/feed.js";
import { Instance } from "../support/instance.js";

const name = "org.freedesktop.login1";
const root = "/org/freedesktop/login1";
const [seat, mine, theirs] = ["seat/seat0", "session/_1", "session/_2"].map(
  (to) => `${root}/${to}`,
);

test.runIf(process.platform === "linux")(
  "the user is away unless the seat shows an unlocked session of theirs",
  async () => {
    const instance = new Instance();
    const address = `unix:path=${instance.file("bus")}`;
    const env = { DBUS_SYSTEM_BUS_ADDRESS: address };
    const gdbus = (...words) => execFileSync("gdbus", words, { env: { ...instance.env, ...env } });
    const call = (path, method, ...args) =>
      gdbus("call", "-y", "-d", name, "-o", path, "-m", `org.freedesktop.DBus.${method}`, ...args);
    const active = (path) => [`${name}.Seat`, "ActiveSession", `<('1', objectpath '${path}')>`];
    const lock = (on) => call(mine, "Properties.Set", `${name}.Session`, "LockedHint", `<${on}>`);

    const bus = ["--session", "--print-address", `--address=${address}`];
    await instance.spawn("dbus-daemon", bus).stdout.next();
    const mock = ["-m", "dbusmock", "--system", name, seat, `${name}.Seat`];
    instance.spawn("/usr/bin/python3", mock, { env });
    gdbus("wait", "--system", name);
    call(seat, "Mock.AddProperty", ...active(mine));
    for (const [path, uid] of [
      [mine, process.getuid()],
      [theirs, process.getuid() + 1],
    ]) {
      const properties = `{'LockedHint': <false>, 'User': <(uint32 ${uid}, objectpath '/')>}`;
      call(seat, "Mock.AddObject", path, `${name}.Session`, properties, "@a(ssss) []");
    }

    const answers = new Feed<boolean>();
    const watching = new AbortController();
    vi.stubEnv("DBUS_SYSTEM_BUS_ADDRESS", address);
    onTestFinished(() => {
      watching.abort();
      vi.unstubAllEnvs();
    });
    watchSeat(answers.push, watching.signal);
    expect(await answers.next()).toBe(false);
    for (const [change, away] of [
      [() => lock(true), true],
      [() => lock(false), false],
      [() => call(seat, "Properties.Set", ...active(theirs)), true],
      [() => call(seat, "Properties.Set", ...active(mine)), false],
      [() => call(seat, "Properties.Set", ...active("/")), true],
    ] as const) {
      change();
      expect(await answers.next()).toBe(away);
    }
  },
);
