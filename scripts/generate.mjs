// Writes the files that derive from the zod schemas. With --check it fails if any is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { AgentsFile } from "../dist/src/config/agents.js";
import { GesturesFile } from "../dist/src/config/gestures.js";

const forEditors = (schema) => ({
  ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }),
  allowComments: true,
  allowTrailingCommas: true,
});
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const files = {
  "docs/schemas/gestures.schema.json": json(forEditors(GesturesFile)),
  "docs/schemas/agents.schema.json": json(forEditors(AgentsFile)),
};

for (const [name, content] of Object.entries(files)) {
  const file = join(import.meta.dirname, "..", name);
  if (!process.argv.includes("--check")) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== content) {
    console.error(`${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
