// Writes the files that derive from the zod schemas and the tables of desktops and imports.
// With --check it fails if any is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { AgentsFile } from "../dist/src/config/agents.js";
import { GesturesFile } from "../dist/src/config/gestures.js";
import { ProjectFile } from "../dist/src/config/project.js";
import { ToolManifest } from "../dist/src/config/tools.js";
import { allowedImports } from "./allowed-imports.mjs";
import { desktopTable } from "./desktop-table.mjs";
import { importRules } from "./import-rules.mjs";
import { protocolReference, protocolSchema } from "./protocol-reference.mjs";

const forEditors = (schema) => ({
  ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }),
  allowComments: true,
  allowTrailingCommas: true,
});
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const pathOf = (name) => join(import.meta.dirname, "..", name);
const [protocolProse] = readFileSync(pathOf("docs/protocol.md"), "utf8").split(/(?<=-->\n)/);
const platforms = readFileSync(pathOf("docs/platforms.md"), "utf8");

const overrides = importRules(allowedImports).map((rule) => JSON.stringify(rule));

const files = {
  "scripts/import-rules.json": `{"overrides":[\n${overrides.join(",\n")}\n]}\n`,
  "docs/platforms.md": platforms.replace(/(?<=-->\n)(\|.*\n)*/, () => `${desktopTable}\n`),
  "docs/protocol.md": `${protocolProse}\n${protocolReference}\n`,
  "docs/schemas/protocol.schema.json": json(protocolSchema),
  "docs/schemas/gestures.schema.json": json(forEditors(GesturesFile)),
  "docs/schemas/agents.schema.json": json(forEditors(AgentsFile)),
  "docs/schemas/project.schema.json": json(forEditors(ProjectFile)),
  "docs/schemas/tool.schema.json": json(forEditors(ToolManifest)),
};

for (const [name, content] of Object.entries(files)) {
  const file = pathOf(name);
  if (!process.argv.includes("--check")) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== content) {
    console.error(`${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
