// A key's echo from another machine, beside ssh and tmux: `npm run bench:remote [-- KEYS]`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shellWord } from "../../src/protocol/shell-words.js";
import { echoesInTurn } from "../front-end.js";
import { quantile } from "../percentiles.js";
import { cliPath, startScratchService } from "../scratch-service.js";
import { WatchedTerminal } from "../watched-terminal.js";
import { startSshd } from "./sshd.js";

const keys = Number(process.argv[2] ?? 1000);
const parts: { stop(): unknown }[] = [];
function kept<Part extends { stop(): unknown }>(part: Part): Part {
  parts.unshift(part);
  return part;
}

try {
  const folder = mkdtempSync(join(tmpdir(), "flickmux-bench-"));
  kept({ stop: () => rmSync(folder, { recursive: true, force: true }) });
  const far = kept(await startScratchService(null));
  const account = { home: far.home, shell: "/bin/sh", env: far.env as Record<string, string> };
  const sshd = kept(await startSshd(folder, account));
  const config = join(folder, "ssh_config");
  writeFileSync(config, `Port ${sshd.port}\n${sshd.clientConfig}\n`);

  const command = [process.execPath, cliPath].map(shellWord).join(" ");
  const remotes = { box: { destination: "far", sshArgs: ["-F", config], command } };
  const near = kept(await startScratchService(null, { settings: { remotes } }));
  await near.client.request("remote.connect", { name: "box" });
  await far.client.request("agent.switch", { agent: "one" });

  const open = async (argv: string[], sign: string): Promise<WatchedTerminal> => {
    const terminal = kept(new WatchedTerminal(argv, near.home, near.env));
    await terminal.prints(sign);
    return terminal;
  };
  const tmux = `tmux -u -S ${join(folder, "tmux")} -f /dev/null new 'echo started; cat' \\; set destroy-unattached on`;
  const terminals = [
    await open([process.execPath, cliPath, "attach", "--workspace", "box:"], "end-of-one"),
    await open(["ssh", "-F", config, "-t", "far", tmux], "started"),
  ];
  const [ours = [], theirs = []] = await echoesInTurn(terminals, keys);

  const row = (label: string, at: (share: number) => number): string =>
    `${label.padEnd(14)} median ${at(0.5).toFixed(2)}   p95 ${at(0.95).toFixed(2)}`;
  console.log(`Key to echo in ms, over one sshd on loopback, ${keys} keys each, in turn`);
  console.log(row("flickmux", (share) => quantile(ours, share)));
  console.log(row("ssh and tmux", (share) => quantile(theirs, share)));
  console.log(row("difference", (share) => quantile(ours, share) - quantile(theirs, share)));
} finally {
  for (const part of parts) await part.stop();
}
