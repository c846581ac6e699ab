import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { attach, openTmux } from "./front-end.js";
import { percentiles } from "./percentiles.js";
import { startScratchService } from "./scratch-service.js";

/** Median seconds for each kind of output. */
export type Printing = Record<string, { flickmux: number; tmux: number | null }>;

const printedBytes = 50_000_000;
const rounds = 3;

/** Prints the file that it is told the name of, and then a word that is not in its echo. */
const printer = 'while read -r file round; do cat "$file"; echo; echo "printed-$round"; done';

const filler = "abcdefghij".repeat(6);
const lineOf: Record<string, (index: number) => string> = {
  "plain lines": (index) => `line ${index} ${filler} and more\n`,
  "coloured lines": (index) => `\x1b[3${index % 7}mcompiling\x1b[m 模块 ${index} ${filler}\n`,
  "progress bars": (index) => `\r\x1b[1m${index}\x1b[m ${filler}\x1b[K${index % 20 ? "" : "\n"}`,
};

/** From asking for 50 MB until the terminal has been sent its end. Ours and tmux take turns. */
export async function measurePrinting(): Promise<Printing> {
  const agents = [{ id: "one", command: "sh", args: ["-c", printer] }];
  const prepare = (home: string): void =>
    writeFileSync(join(home, "agents.json"), JSON.stringify({ agents }));
  const service = await startScratchService(null, { count: 1, prepare });
  const [ours, tmux] = [await attach(service), await openTmux(service, printer)];
  const printing: Printing = {};
  let round = 0;
  try {
    for (const [kind, line] of Object.entries(lineOf)) {
      const output = Buffer.alloc(printedBytes + 1000);
      let length = 0;
      for (let index = 0; length < printedBytes; index++)
        length += output.write(line(index), length);
      writeFileSync(join(service.home, "output"), output.subarray(0, length));

      const terminals = tmux ? [ours, tmux] : [ours];
      const seconds = terminals.map((): number[] => []);
      for (let count = 0; count < rounds; count++) {
        for (const [index, terminal] of terminals.entries()) {
          const printed = terminal.prints(`printed-${++round}`);
          const began = terminal.type(`output ${round}\r`);
          seconds[index]?.push(Number((await printed) - began) / 1e9);
        }
      }
      const [flickmux = 0, theirs = null] = seconds.map((all) => percentiles(all).p50);
      printing[kind] = { flickmux, tmux: theirs };
    }
    return printing;
  } finally {
    await Promise.all([ours.stop(), tmux?.stop()]);
    await service.stop();
  }
}
