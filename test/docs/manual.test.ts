// The manual's links lead somewhere, and it leaves out no page, command or option.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

// From the build, since transforming the source of every command takes many seconds.
const require = createRequire(import.meta.url);
const { commands } = require("../../dist/src/cli/commands.js");
const { Program } = require("../../dist/src/cli/program.js");

const pages = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

function proseOf(page) {
  return readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
}

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page) {
  const links = proseOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)/g);
  return [...links].map(([text, path, anchor]) => ({
    text: `${page}: ${text.slice(2, -1)}`,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test("every relative link leads to a file, and to a heading if it names one", () => {
  const broken = ["README.md", ...pages]
    .flatMap(linksOf)
    .filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
    );
  expect(broken.map(({ text }) => text)).toEqual([]);
});

test("the index links to every page", () => {
  const index = join("docs", "README.md");
  const listed = [index, ...linksOf(index).map(({ file }) => file)];
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});

test("docs/cli.md has every command and option that --help shows", async () => {
  const program = new Program(commands);
  for (const name of Object.keys(commands)) await program.load(name);
  const help = program.createHelp();
  const under = (command) => help.visibleCommands(command).filter((one) => one.name() !== "help");
  const wordsOf = (command, usage) => [
    usage,
    ...help.visibleOptions(command).map(({ long }) => long),
    // A bare `tasks` is `tasks list`.
    ...under(command).flatMap((one) =>
      wordsOf(one, one.name() === "list" ? usage : `${usage} ${one.name()}`),
    ),
  ];
  const page = readFileSync("docs/cli.md", "utf8");
  const missing = under(program)
    .flatMap((command) => wordsOf(command, `\`${command.name()}`))
    .filter((words) => !new RegExp(`${words}(?![\\w-])`).test(page));
  expect(missing).toEqual([]);
});
