import type { IFunctionIdentifier, Terminal } from "@xterm/xterm";

/** Device attributes, status and cursor reports, mode requests and the version. */
const csiQueries: IFunctionIdentifier[] = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
  { prefix: ">", final: "q" },
];
const colourSequences = [4, 10, 11, 12];

/** The service answers the agent's queries. A second answer would arrive as typing. */
export function muteQueries({ parser }: Terminal): void {
  for (const query of csiQueries) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  for (const number of colourSequences) {
    parser.registerOscHandler(number, (data) => data.includes("?"));
  }
}

/**
 * xterm.js sends one whenever a screen turns the mode on. As input it would claim the size, and two
 * pages of different sizes would then repaint each other for ever.
 */
export function isFocusReport(data: string): boolean {
  return data === "\x1b[I" || data === "\x1b[O";
}
