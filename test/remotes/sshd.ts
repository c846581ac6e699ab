import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startSshd } from "../../bench/remote/sshd.js";
import { shellWord } from "../../src/protocol/shell-words.js";
import { type Instance, scratchFolder } from "../support/instance.js";
import { Network } from "./network.js";

export function writeScript(file: string, script: string) {
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/**
 * Makes `far` a machine that ssh reaches, with its home and environment. `bin` is first on the PATH
 * there, and has `flickmux` and `node`. The host `far` of the configuration is behind `network`, and
 * `direct` is not.
 */
export async function serveOverSsh(far: Instance, shell = "/bin/sh") {
  const folder = scratchFolder();
  const bin = join(folder, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  writeScript(join(bin, "flickmux"), `exec ${far.command.map(shellWord).join(" ")} "$@"`);
  const env = { ...far.env, SHELL: shell, PATH: `${bin}:${far.env.PATH}` };
  const sshd = await startSshd(folder, { home: far.home, shell, env });
  onTestFinished(sshd.stop);
  const network = await Network.to(sshd.port);
  const config = join(folder, "ssh_config");
  const hosts = `Host direct\nPort ${sshd.port}\nHost *\nPort ${network.port}`;
  writeFileSync(config, `${hosts}\n${sshd.clientConfig}\n`);
  return { folder, bin, network, settings: { destination: "far", sshArgs: ["-F", config] } };
}
