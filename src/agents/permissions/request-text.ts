import { limits } from "../../protocol/limits.js";
import type { Permission } from "../kinds/adapter.js";

/** What has no shape, looks like a space, or changes how its neighbours are shown. */
const unseen = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Z}| $|(?<=\p{M}{2})\p{M}/gu;

/** One line in which every character shows. */
export function visible(line: string): string {
  return line.replace(unseen, (character) => {
    const number = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return character === "\t" ? "<tab>" : `<U+${number.padStart(4, "0")}>`;
  });
}

/** Null if it is more than anyone would read in a hint. */
export function requestText(permission: Permission): string | null {
  const isTooLong = JSON.stringify(permission.input).length > limits.requestChars;
  return isTooLong ? null : requestLines(permission).join("\n");
}

/** The tool and every field of its input. */
export function requestLines({ tool, input, folder }: Permission): string[] {
  const lines = Object.entries(input).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : String(JSON.stringify(value));
    // The indent keeps a value's lines from passing for other fields.
    const rows = text.split("\n").map((row) => row && `    ${row}`);
    return rows.length > 1 ? [`${name}:`, ...rows] : `${name}: ${text || '""'}`;
  });
  return [`${tool} in ${folder ?? "a folder that it does not name"}`, ...lines].map(visible);
}
