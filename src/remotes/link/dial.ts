import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { manifest } from "../../platform/installation.js";
import { machineName } from "../../protocol/addresses.js";
import { whyEnded, whyNoBridge } from "./diagnosis.js";
import { type Dial, DialError, type Dialling } from "./link.js";
import { linkProtocol, marker, type NearHello } from "./messages.js";
import { NearEnd } from "./near-end.js";
import { Ssh } from "./ssh.js";

/** To connect, log in and read the shell's start-up files. */
export const shellMs = 40_000;
/** For the service there, which may have to be waited for and then started. */
const serviceMs = 120_000;
const noiseBytes = 1024 * 1024;
const identity = randomUUID();

/** What other machines call this one, unless they are told another name. */
export function ownName(host: string = hostname()): string {
  const [first = ""] = host.split(".");
  const name = first
    .replace(/[^\w-]/g, "-")
    .replace(/^[^A-Za-z]+/, "")
    .slice(0, 32);
  return machineName.test(name) ? name : "near";
}

export const dial: Dial = (dialling) =>
  new Promise((resolve, reject) => {
    const { settings, env, signal } = dialling;
    if (signal.aborted) throw new DialError("It is no longer wanted.", false);
    const ssh = new Ssh(settings, env);
    let link: NearEnd | undefined;

    const fail = (error: DialError): void => {
      clearTimeout(patience);
      signal.removeEventListener("abort", abort);
      link?.close(error.message);
      ssh.end();
      reject(error);
    };
    const abort = (): void => fail(new DialError("It is no longer wanted.", false));
    const giveUp = (what: string): void => fail(whyNoBridge(dialling, what, ssh.printed));
    signal.addEventListener("abort", abort);
    let patience = setTimeout(giveUp, shellMs, `flickmux did not start in ${shellMs / 1000} s.`);
    void ssh.ended.then((ending) => link ?? fail(whyEnded(dialling, ending, ssh.printed)));

    const begin = (): NearEnd => {
      const end = new NearEnd(ssh, dialling, helloFor(dialling));
      clearTimeout(patience);
      const late = "Its service does not answer. Run `flickmux doctor` there.";
      patience = setTimeout(() => end.close(late), serviceMs);
      void end.closed.then((reason) => fail(new DialError(reason, false)));
      void end.greeted.then(() => {
        clearTimeout(patience);
        resolve(end);
      });
      return end;
    };

    let noise = 0;
    let tail = Buffer.alloc(0);
    ssh.process.stdout.on("data", (bytes: Buffer) => {
      if (link) return link.wire.receive(bytes);
      const seen = Buffer.concat([tail, bytes]);
      const at = seen.indexOf(marker);
      if (at >= 0) {
        link = begin();
        return link.wire.receive(seen.subarray(at + marker.length));
      }
      tail = seen.subarray(-marker.length);
      noise += bytes.length;
      if (noise > noiseBytes) giveUp("Over 1 MiB was printed before flickmux started.");
    });
  });

function helloFor({ settings, start, isTrial }: Dialling): NearHello {
  const { version } = manifest;
  return {
    type: "hello",
    protocol: linkProtocol,
    version,
    as: isTrial ? null : (settings.as ?? ownName()),
    identity,
    start,
  };
}
