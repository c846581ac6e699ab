// A command's words are a template. Each stays one word, whatever an argument holds.
import { expandHome } from "../config/home.js";
import { suggest } from "../config/suggest.js";
import type { InputSchema } from "../config/tools.js";
import { FlickmuxError } from "../protocol/errors.js";
import { wordsReadAsCode } from "./code-words.js";

const folderName = "manifestDir";
/** `{{name}}` is the text `{name}`, and `${name}` belongs to whatever reads the word. */
const placeholder = /\{(\{[A-Za-z_][\w-]*\})\}|(?<!\$)\{([A-Za-z_][\w-]*)\}/g;

/** The arguments that a word takes. */
export function namesIn(word: string): string[] {
  return [...word.matchAll(placeholder)].flatMap(([, , name]) =>
    name && name !== folderName ? name : [],
  );
}

export function fillWord(word: string, folder: string, textOf: (name: string) => string): string {
  return expandHome(word).replace(placeholder, (_, literal: string | undefined, name: string) =>
    name === folderName ? folder : (literal ?? textOf(name)),
  );
}

/** What is wrong with a template, by the place of the word. */
export function templateProblems(command: string[], schema: InputSchema): [number, string][] {
  const { properties = {}, required = [] } = schema;
  const declared = Object.keys(properties);
  const asCode = wordsReadAsCode(command);

  function problemWith(name: string, word: string, at: number): string | null {
    if (!declared.includes(name)) {
      const hint = declared.length > 0 ? `; ${suggest(name, declared)}` : ".";
      return `inputSchema has no property "${name}"${hint} For the text {${name}}, write {{${name}}}`;
    }
    if (at === 0) return `{${name}} cannot choose the program`;
    if (asCode.has(at))
      return `${asCode.get(at)} would run {${name}}. Give it as a word after the script, as in ["sh", "-c", "wc -l < \\"$1\\"", "sh", "{${name}}"], or read it from stdin`;
    if (word.startsWith("-") && !/^(-[^{]+=|-[A-Za-z0-9])/.test(word))
      return `{${name}} cannot choose an option. Write it as a value, as in --name={${name}}`;
    const isOptional = !required.includes(name) && properties[name]?.default === undefined;
    if (isOptional && !mayBeLeftOut(word, at, command))
      return `without {${name}}, the next word would take its place. Make it required, give it a default, or write --name={${name}}`;
    return null;
  }

  return command.flatMap((word, at) =>
    namesIn(word).flatMap((name): [number, string][] => {
      const problem = problemWith(name, word, at);
      return problem ? [[at, problem]] : [];
    }),
  );
}

function mayBeLeftOut(word: string, at: number, command: string[]): boolean {
  return word.startsWith("-") || at === command.length - 1;
}

/** The words to run. One whose argument was not given is left out. */
export function fillCommand(
  command: string[],
  folder: string,
  args: Record<string, unknown>,
): string[] {
  // Models and generated schemas say "none" with null, which counts where no word takes its place.
  const isGiven = (name: string, word: string, at: number): boolean =>
    Object.hasOwn(args, name) && (args[name] !== null || !mayBeLeftOut(word, at, command));
  return command
    .filter((word, at) => namesIn(word).every((name) => isGiven(name, word, at)))
    .map((word) => {
      const filled = fillWord(word, folder, (name) => asText(args[name]));
      const [name] = namesIn(word);
      const problem = name && valueProblem(word, filled, folder);
      if (problem) throw new FlickmuxError("invalid_payload", `The argument "${name}" ${problem}.`);
      return filled;
    });
}

function valueProblem(word: string, filled: string, folder: string): string | null {
  const option = process.platform === "win32" ? /^[-/]/ : /^-/;
  if (filled.includes("\0")) return "cannot hold a NUL character";
  if (option.test(filled) && !option.test(word))
    return `cannot begin with "${filled[0]}", as it would be taken for an option`;
  // A bare `-n` would take the next word as its value.
  if (/^-[^=]*$/.test(word) && filled === fillWord(word, folder, () => ""))
    return "cannot be empty";
  return null;
}

/** Windows runs a .cmd or .bat file through cmd.exe, which may read its words more than once. */
export function requireBatchSafe(command: string[], args: Record<string, unknown>): void {
  const name = command.flatMap(namesIn).find((one) => /["%!^&|<>()\r\n]/.test(asText(args[one])));
  if (!name) return;
  throw new FlickmuxError(
    "invalid_payload",
    `${command[0]} is a batch file, so the argument "${name}" cannot hold a line break or any of "%!^&|<>().`,
  );
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
