import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Library } from "../../src/gestures/library.js";
import { scratchFolder } from "../support/instance.js";

test.each([
  ["its default binding", "right-up", {}, { mine: "panel.menu" }],
  ["the user's binding", "right-up", { circle: "undo" }, { mine: "undo" }],
  ["no binding, if it only taught the built-in", ["0,0 90,0 90,90"], {}, {}],
])("a renamed shape under a built-in's name takes along %s", (_, circle, bindings, expected) => {
  const file = join(scratchFolder(), "gestures.json");
  writeFileSync(file, JSON.stringify({ gestures: { circle }, bindings }));
  const library = new Library(file);
  library.rename("circle", "mine");
  expect(JSON.parse(library.text)).toEqual({ gestures: { mine: circle }, bindings: expected });
});
