// Biome matches an import as it is written, so a folder needs a rule for each depth of its files.
import { posix } from "node:path";

/** A file that lies deeper in its folder than this may import nothing. */
const depths = [0, 1, 2];

/** Biome's overrides for a table like that in allowed-imports.mjs. Of those that match, the last counts. */
export function importRules(table) {
  const folders = Object.keys(table);
  const rowOf = (path) => (path === "." || path in table ? path : rowOf(posix.dirname(path)));
  const rules = Object.entries(table).map(([folder, row], index) => {
    const [places, packages = []] = row.split("|").map((list) => list.match(/\S+/g) ?? []);
    for (const place of places) {
      const owner = place.endsWith(".js") ? rowOf(place) : place;
      if (!folders.slice(0, index).includes(owner))
        throw new Error(`${folder} may not import ${place}, which is not above it in the table.`);
    }
    return { folder, places, packages };
  });
  return [
    override(["src/**", "bindings/**"], ["**"], "This folder needs a row"),
    ...rules.flatMap((rule) => depths.map((depth) => overrideFor(rule, depth, folders))),
  ];
}

function overrideFor({ folder, places, packages }, depth, folders) {
  const up = "../".repeat(depth);
  const pathTo = (place) =>
    (up + posix.relative(`/src/${folder}`, `/src/${place}`)).replace(/^(?!\.)/, "./");
  const nestedIn = (parent) => folders.filter((one) => one.startsWith(`${parent}/`));
  const allow = (place) => {
    if (place.endsWith(".js")) return [`!${pathTo(place)}`];
    // The way to a parent is all dots, and `**` after it would match the way on to anywhere.
    if (nestedIn(place).includes(folder)) return [`!${pathTo(place)}/*.js`];
    return [`!${pathTo(place)}/**`, ...nestedIn(place).map((nested) => `${pathTo(nested)}/**`)];
  };
  // As in .gitignore, a later pattern overrules an earlier one.
  const group = [
    ...["**", "!node:*", "!node:*/**", "!./**", "!../**", `${up}../**`],
    ...nestedIn(folder).map((nested) => `**/${posix.basename(nested)}/**`),
    ...places.toSorted().flatMap(allow),
    ...packages.flatMap((name) => [`!${name}`, `!${name}/**`]),
  ];
  const files = posix.join("src", folder, `${"*/".repeat(depth)}*`);
  const others = nestedIn(folder).map((nested) => `!src/${nested}/**`);
  return override([files, ...others], group, `It is not in the row of ${folder}`);
}

function override(includes, group, problem) {
  const patterns = [{ group, message: `${problem} in scripts/allowed-imports.mjs.` }];
  const noRestrictedImports = { level: "error", options: { patterns } };
  return { includes, linter: { rules: { style: { noRestrictedImports } } } };
}
