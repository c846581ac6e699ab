import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { packageFile } from "../../src/platform/installation.js";

export interface Account {
  home: string;
  shell: string;
  /** For what is run there. */
  env: Record<string, string>;
}

export interface Sshd {
  port: number;
  /** The lines of a `Host` in an ssh configuration that log in here, and use nothing of the user's. */
  clientConfig: string;
  stop(): Promise<void>;
}

const user = "tester";

/** A real sshd on loopback. Its keys are made in `folder`, and its one account exists only for it. */
export async function startSshd(folder: string, account: Account): Promise<Sshd> {
  const root = [packageFile("test/remotes/openssh"), "/"].find((one) =>
    existsSync(join(one, "usr/sbin/sshd")),
  );
  if (!root) throw new Error("There is no sshd. To unpack one: node scripts/setup.mjs remotes");
  const at = (name: string): string => join(folder, name);
  const keygen = ["-q", "-t", "ed25519", "-N", "", "-C", "test", "-f"];
  await Promise.all(
    ["host_key", "key"].map((name) => promisify(execFile)("ssh-keygen", [...keygen, at(name)])),
  );
  writeFileSync(at("known_hosts"), `sshd ${readFileSync(at("host_key.pub"))}`);

  const { uid, gid } = userInfo();
  const accounts = [
    `${user}:*:${uid}:${gid}::${account.home}:${account.shell}`,
    "sshd:*:65534:65534::/:/bin/false",
  ];
  writeFileSync(at("passwd"), `${accounts.join("\n")}\n`);
  writeFileSync(at("group"), `${user}:*:${gid}:\n`);
  // As root, it confines its first process to this folder.
  if (uid === 0) mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });

  // From OpenSSH 9.8 on, it is several programs.
  const parts = Object.entries({ SshdSessionPath: "sshd-session", SshdAuthPath: "sshd-auth" })
    .map(([option, name]) => [option, join(root, "usr/lib/openssh", name)])
    .filter(([, file = ""]) => existsSync(file));
  const variables = Object.entries(account.env).map(([name, value]) => `"${name}=${value}"`);
  const config = [
    `HostKey ${at("host_key")}`,
    `AuthorizedKeysFile ${at("key.pub")}`,
    "AuthenticationMethods publickey",
    "PidFile none",
    "UsePAM no",
    "StrictModes no",
    "PrintMotd no",
    "PrintLastLog no",
    "MaxStartups 100",
    `SetEnv ${variables.join(" ")}`,
    ...parts.map((part) => part.join(" ")),
  ];
  writeFileSync(at("sshd_config"), `${config.join("\n")}\n`);

  const port = await freePort();
  const args = ["-D", "-e", "-f", at("sshd_config"), "-o", `ListenAddress=127.0.0.1:${port}`];
  const sshd = spawn(join(root, "usr/sbin/sshd"), args, {
    env: {
      LD_PRELOAD: "libnss_wrapper.so",
      NSS_WRAPPER_PASSWD: at("passwd"),
      NSS_WRAPPER_GROUP: at("group"),
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(sshd, "exit");
  const said: string[] = [];
  await new Promise<void>((resolve, reject) => {
    createInterface({ input: sshd.stderr })
      .on("line", (line) => (line.includes("Server listening") ? resolve() : said.push(line)))
      .on("close", () => reject(new Error(`sshd has ended: ${said.join("\n")}`)));
  });

  const clientConfig = [
    "HostName 127.0.0.1",
    `User ${user}`,
    `IdentityFile ${at("key")}`,
    "IdentitiesOnly yes",
    "IdentityAgent none",
    "HostKeyAlias sshd",
    `UserKnownHostsFile ${at("known_hosts")}`,
    "GlobalKnownHostsFile /dev/null",
    "UpdateHostKeys no",
    // Cheaper than the default, and tests log in often.
    "KexAlgorithms curve25519-sha256",
  ].join("\n");
  const stop = async (): Promise<void> => {
    sshd.kill();
    await exited;
    sshd.stderr.destroy();
  };
  return { port, clientConfig, stop };
}

/** sshd cannot be told to choose one. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
