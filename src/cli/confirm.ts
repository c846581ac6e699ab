import { createInterface } from "node:readline/promises";

/** Whether there is a user at a terminal to answer. A script is never asked. */
export function mayAsk({ json, yes }: { json?: boolean; yes?: boolean }): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && !json && !yes;
}

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question(`${question} [y/N] `).then(resolve, () => resolve(""));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
