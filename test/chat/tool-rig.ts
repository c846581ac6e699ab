import { mkdirSync } from "node:fs";
import { resolve } from "node:path";

/** Prints its words, its stdin, its folder and two variables as JSON. */
export const echo = {
  name: "echo",
  description: "Says what it was given.",
  inputSchema: {
    type: "object",
    properties: { text: { type: "string" }, count: { type: "integer", default: 1 } },
    required: ["text"],
  },
  command: [
    process.execPath,
    "-e",
    `const { NAMED, UNNAMED } = process.env, stdin = JSON.parse(require("fs").readFileSync(0));
    console.log(JSON.stringify({ words: process.argv.slice(1), stdin, cwd: process.cwd(), NAMED, UNNAMED }))`,
    "{text}",
  ],
  env: ["NAMED"],
};

export const shellTool = (name, script, more = {}) => ({
  name,
  description: `The tool ${name}.`,
  command: ["sh", "-c", script],
  ...more,
});

export function giveTools(instance, ...manifests) {
  mkdirSync(instance.file("tools"), { recursive: true });
  for (const manifest of manifests) instance.write(`tools/${manifest.name}.json`, manifest);
}

export const notesServer = {
  command: process.execPath,
  args: [resolve("test/chat/tool-server.mjs")],
};
