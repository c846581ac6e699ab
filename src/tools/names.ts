import { hash } from "node:crypto";

/** The most that OpenAI takes. */
const nameChars = 64;

/** A name that an API takes. If it has to change, a digest keeps it apart from the others. */
export function validName(name: string, most = nameChars): string {
  const plain = name.replace(/[^\w-]/g, "_");
  if (plain === name && name.length <= most) return name;
  return `${plain.slice(0, most - 7)}_${hash("sha256", name).slice(0, 6)}`;
}

/** What the names of a server's tools begin with. No manifest's name has two underscores in a row. */
export function prefixOf(server: string): string {
  return `${validName(server, nameChars / 2)}__`;
}

export function isServerTool(name: string): boolean {
  return name.includes("__");
}
