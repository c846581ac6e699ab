import type { Binding } from "../../config/gestures.js";
import { isDirections } from "../../config/shapes.js";
import type { Entry } from "./findings.js";

/** Names are typed in commands, so a long description gives only its first words. */
const preferredLength = 32;

/** A valid name that is not taken: from the entry's label, or else from what it does. */
export function gestureName({ bindings: [binding] }: Entry, taken: ReadonlySet<string>): string {
  const sources = binding ? [binding.label ?? "", deed(binding), binding.action] : [];
  const stem = sources.map(slug).find((words) => /[a-z]/.test(words)) ?? "gesture";

  let free = stem;
  for (let count = 2; taken.has(free) || isDirections(free); count++) free = `${stem}-${count}`;
  return free;
}

function deed(binding: Binding): string {
  if (binding.action === "keys") return binding.keys;
  if (binding.action === "window") return binding.window;
  if (binding.action !== "launch") return "";
  const { command } = binding;
  // Without the shell, and without the program's folder.
  return (command[1] === "-c" ? command.slice(2) : command).join(" ").replace(/^\S*\//, "");
}

function slug(text: string): string {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ß", "ss");
  const words = (plain.match(/[a-z0-9]+/g) ?? []).join("-");
  if (words.length <= preferredLength) return words;
  const end = words.lastIndexOf("-", preferredLength);
  return words.slice(0, end > 0 ? end : preferredLength);
}
