import * as z from "zod";
import { parseJsonc } from "../../config/jsonc.js";
import type { Modifier } from "../../protocol/gestures.js";
import type { Outline } from "../../protocol/outlines.js";
import { disabledCommand, Findings, labelled } from "./findings.js";
import { walk } from "./shapes.js";

const Numbers = z.array(z.number());

const Event = z.object({
  button: z.string(),
  edges: z.array(z.string()).default([]),
  modifiers: z.array(z.string()).default([]),
  /** Samples as x, y, x, y, …, or just one. */
  shapes_xy: z.array(z.union([z.number(), Numbers])).default([]),
  /** The legacy form: headings in radians, anticlockwise from the right. */
  shape: Numbers.default([]),
});
type Event = z.infer<typeof Event>;

const Config = z.object({
  shape_button: z.string(),
  bindings: z.array(
    z.object({
      comment: z.string().default(""),
      cmd_str: z.string().default(""),
      cmd: z.array(z.string()).default([]),
      event: Event,
    }),
  ),
});

const modifierNames = new Map<string, Modifier>([
  ["ControlLeft", "ctrl"],
  ["ControlRight", "ctrl"],
  ["Alt", "alt"],
  ["ShiftLeft", "shift"],
  ["ShiftRight", "shift"],
  ["MetaLeft", "super"],
]);

export function read(file: string, text: string): Findings {
  const findings = new Findings(file);
  const config = parseJsonc(file, text, Config);
  for (const { comment, cmd_str, cmd, event } of config.bindings) {
    const command = cmd_str ? splitCommand(cmd_str) : cmd;
    const name = comment.trim() || command.join(" ") || "Unnamed";
    const input = samplesOf(event);
    const problem = command[0]
      ? problemWith(event, input, config.shape_button)
      : "it has no command";
    const held = event.modifiers.flatMap((modifier) => modifierNames.get(modifier) ?? []);
    const bindings = [{ ...disabledCommand(command), ...labelled(comment) }];
    if (problem) findings.leave(name, problem);
    else findings.add({ name, input, held, bindings });
  }
  return findings;
}

function problemWith(event: Event, samples: Outline[], shapeButton: string): string | null {
  const { button, edges, modifiers } = event;
  if (edges.length > 0) return `it is made at an edge of the screen (${edges.join(", ")})`;
  if (button.startsWith("Wheel"))
    return "it is the wheel alone; flickmux takes the wheel only while the trigger is held";
  if (samples.length === 0) return `it is a plain click (${button}), which goes to the application`;
  if (button !== shapeButton) return `it is drawn with ${button}, which is not the shape_button`;
  const foreign = modifiers.find((modifier) => !modifierNames.has(modifier));
  return foreign === undefined ? null : `it is made with ${foreign}`;
}

function samplesOf({ shapes_xy, shape }: Event): Outline[] {
  const flat = shapes_xy.filter((item) => typeof item === "number");
  const lists = [flat, ...shapes_xy.filter((item) => typeof item !== "number")];
  const samples = lists.filter((list) => list.length > 0).map(pairUp);
  if (samples.length > 0 || shape.length === 0) return samples;
  // The lengths of the steps were not kept.
  return [walk(shape.map((angle) => [Math.cos(angle), -Math.sin(angle)]))];
}

function pairUp(numbers: number[]): Outline {
  return Array.from({ length: Math.floor(numbers.length / 2) }, (_, index) => [
    numbers[2 * index] ?? 0,
    numbers[2 * index + 1] ?? 0,
  ]);
}

/**
 * As mouse-actions does, which is not as a shell does: quotes are taken off only when they enclose
 * a whole word, a backslash escapes nothing but such a quote, and a stray quote parts two words.
 */
export function splitCommand(line: string): string[] {
  const words: string[] = [];
  const isGap = (at: number): boolean => /\s/.test(line[at] ?? " ");
  let word = "";
  for (let at = 0; at <= line.length; at++) {
    const character = line[at] ?? " ";
    const isQuote = character === '"' || character === "'";
    const end = isQuote ? closingQuote(line, at) : -1;
    if (end >= 0) {
      const inner = line.slice(at + 1, end).replaceAll(`\\${character}`, character);
      if (!word && isGap(at - 1) && isGap(end + 1)) words.push(inner);
      else word += line.slice(at, end + 1);
      at = end;
    } else if (isQuote || isGap(at)) {
      if (word) words.push(word);
      word = "";
    } else word += character;
  }
  return words;
}

function closingQuote(line: string, opening: number): number {
  if (line[opening - 1] === "\\") return -1;
  let at = opening;
  do at = line.indexOf(line.charAt(opening), at + 1);
  while (at >= 0 && line[at - 1] === "\\");
  return at;
}
