// Some programs run one of their words. This knows the usual ones, to catch an author's slip.
import { win32 } from "node:path";

/** They run their first operand, as a script or as its text. */
const interpreter =
  /^((a|ba|c|da|fi|k|mk|tc|z)?sh|nu|py|python[\d.]*|node|tsx|deno|bun|perl|ruby|php|lua|rscript|osascript|[gm]?awk|sed)$/;
/** They join their words into a line for a shell. */
const joiner = /^(cmd|powershell|pwsh|wsl|ssh|su|watch)$/;
/** They start the program that their first operand names. */
const launcher =
  /^(env|sudo|doas|xargs|nohup|nice|timeout|time|setsid|stdbuf|busybox|npx|bunx|uvx|uv|pipx|poetry)$/;

const codeFlag = /^(-[A-Za-z]*[ceE]|-p|--(eval|print|command|expression))$/;
const interpreterValueFlag = /^([-+][a-z]*o|-[WXFv]|--require|--import)$/;
const launcherValueFlag = /^-[ugskCIp]$/;

const programOf = (word = ""): string =>
  win32
    .basename(word)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, "");

/** The places of the words that are run, each with the program that runs it. */
export function wordsReadAsCode(command: string[]): Map<number, string> {
  const found = new Map<number, string>();
  for (const [at, word] of command.entries()) {
    // As in `docker exec box sh -c …`.
    const isNested = interpreter.test(programOf(word)) && codeFlag.test(command[at + 1] ?? "");
    if (at > 0 && !found.has(at) && !isNested) continue;
    for (const offset of runBy(programOf(word), command.slice(at + 1)))
      found.set(at + 1 + offset, programOf(word));
  }
  return found;
}

function runBy(program: string, words: string[]): number[] {
  if (interpreter.test(program)) return interpreted(words);
  if (launcher.test(program)) return launched(words);
  if (!joiner.test(program)) return [];
  const script = words.findIndex((word) => /^-file$/i.test(word));
  return [...words.keys()].filter((at) => script < 0 || at <= script + 1);
}

/** All up to the script, and after a script that was given as text, any more of those. */
function interpreted(words: string[]): number[] {
  const isValue = (at: number): boolean => interpreterValueFlag.test(words[at - 1] ?? "");
  const script = words.findIndex((word, at) => !/^([-+]|(run|eval)$)/.test(word) && !isValue(at));
  const followsFlag = (at: number): boolean => codeFlag.test(words[at - 1] ?? "");
  return [...words.keys()].filter((at) =>
    script < 0 || at <= script ? !isValue(at) : followsFlag(script) && followsFlag(at),
  );
}

function launched(words: string[]): number[] {
  const program = words.findIndex(
    (word, at) =>
      !/^(-|\w+=|[\d.]+[smhd]?$|run$)/.test(word) && !launcherValueFlag.test(words[at - 1] ?? ""),
  );
  // `env -S` splits its value into words.
  const splits = words.findIndex((word) => /^(-S|--split-string)/.test(word));
  if (splits >= 0 && (program < 0 || splits < program)) return [...words.keys()];
  return program < 0 ? [] : [program];
}
