import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { JsoncDocument } from "../../src/config/jsonc-document.js";

const layouts = [
  "// c1",
  '{ "b": { "x": 1 /* c1, */, "y": 2 } } // c2',
  '{\r\n\t"b": { // c1\r\n\t\t// c2, too\r\n\t\t"x": 1, // c3\r\n\t\t"y": 2 // c4, too\r\n\t},\r\n}',
  '{ "b": {\n "x": 1\n /* c1 */ , "y": 2,\n // c2\n} }',
];
const edit = fc.tuple(fc.constantFrom("set", "remove"), fc.constantFrom("x", "y", "z"), fc.nat(9));

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  return { errors, section: { ...value?.b } };
}

test("any run of edits gives the right value and keeps every comment", () => {
  fc.assert(
    fc.property(fc.constantFrom(...layouts), fc.array(edit), (text, edits) => {
      const document = new JsoncDocument(text);
      const { section } = read(text);
      for (const [operation, key, value] of edits) {
        document[operation](["b", key], [value]);
        if (operation === "set") section[key] = [value];
        else delete section[key];
      }
      expect(read(document.text)).toEqual({ errors: [], section });
      expect(document.text.match(/c\d/g)).toEqual(text.match(/c\d/g));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any value can be set over any other, in any layout", () => {
  const { value } = fc.letrec((again) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, null, "a", "two\n  lines"),
      fc.array(again("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("p", "q", "r"), again("value")),
    ),
  }));
  const layout = fc.constantFrom(
    (x) => JSON.stringify(x),
    (x) => JSON.stringify(x, null, 2),
    (x) => JSON.stringify(x, null, 2).replaceAll("\n", " // c, ]\n"),
  );
  fc.assert(
    fc.property(layout, value, fc.array(value), (lay, first, later) => {
      const document = new JsoncDocument(lay({ b: { x: first } }));
      for (const x of later) {
        document.set(["b", "x"], x);
        expect(read(document.text)).toEqual({ errors: [], section: { x } });
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("setting a value rewrites only the parts that differ", () => {
  const text = `{ "b": {
    "list": [
      "a", // first
      "c" // last
    ],
    "flat": ["x", "y"], /* kept */ "n": 1.0
  } }`;
  const document = new JsoncDocument(text);
  document.set(["b"], { n: 1, flat: ["x", "z"], list: ["a", "b", "c"] });
  expect(document.text).toBe(text.replace('"c"', '"b",\n      "c"').replace('"y"', '"z"'));
});
