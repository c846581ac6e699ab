import fc from "fast-check";
import { expect, test } from "vitest";
import { limits, Recognizer } from "../../bindings/recognizer.js";

const stroke = (...values: number[]) => Float64Array.from(values);
const right = stroke(0, 0, 0, 200, 0, 16);

test.each([
  ["empty", stroke()],
  ["one-point", stroke(5, 5, 0)],
  ["motionless", stroke(5, 5, 0, 5, 5, 100, 5, 5, 200)],
])("a stroke that is %s is rejected, and refused as a sample", (_, still) => {
  const recognizer = new Recognizer();
  expect(recognizer.recognize(still)).toEqual({ name: null, nearest: null, score: 0 });
  expect(recognizer.explain(still).candidates).toEqual([]);
  expect(() => recognizer.add("a", [right, still])).toThrow(/sample 2: .* does not move/);
});

test.each([
  [/point 2 .* NaN or infinite/, stroke(0, 0, 0, Number.NaN, 0, 16)],
  [/point 1 .* NaN or infinite/, stroke(0, Number.POSITIVE_INFINITY, 0, 9, 0, 16)],
  [/point 2 .* NaN or infinite/, stroke(0, 0, 0, 9, 0, Number.POSITIVE_INFINITY)],
  [/point 3 .* backwards in time/, stroke(0, 0, 0, 9, 0, 16, 20, 0, 15)],
  [/too far out/, stroke(0, 0, 0, 1e300, 0, 16)],
  [/1000000 points; the limit is 100000/, new Float64Array(3e6)],
  [/triples/, stroke(0, 0, 0, 9)],
  [/Float64Array/, new Float32Array(6)],
  [/Float64Array/, [0, 0, 0, 9, 0, 16]],
  [/Float64Array/, undefined],
])("a bad stroke is refused with %s and changes nothing", (message, given) => {
  const bad = given as Float64Array;
  const recognizer = new Recognizer();
  expect(() => recognizer.recognize(bad)).toThrow(message);
  expect(() => recognizer.explain(bad)).toThrow(message);
  expect(() => recognizer.sample(bad)).toThrow(message);
  expect(() => recognizer.add("swipe-right", [bad])).toThrow(message);
  expect(recognizer.recognize(right).name).toBe("swipe-right");
});

test("bad names, sample counts, directions and options are refused", () => {
  const recognizer = new Recognizer();
  for (const name of ["", "Check", "a b", "a\0", "é", "a".repeat(limits.nameLength + 1)]) {
    expect(() => recognizer.add(name, [right])).toThrow(/name must be/);
    expect(() => recognizer.addDirections(name, "up")).toThrow(/name must be/);
  }
  expect(() => recognizer.add("a", [])).toThrow(/from 1 to 10/);
  expect(() => recognizer.add("a", Array(11).fill(right))).toThrow(/from 1 to 10/);
  for (const directions of ["", "up-", "-up", "north", "Up"]) {
    expect(() => recognizer.addDirections("a", directions)).toThrow(/joined by/);
  }
  expect(() => recognizer.addDirections("a", "up-up")).toThrow(/twice in a row/);
  expect(() => recognizer.addDirections("a", `${"up-down-".repeat(4)}up`)).toThrow(/at most 8/);
  expect(() => new Recognizer({ strictness: 2 })).toThrow(/strictness must be/);
  expect(() => new Recognizer({ toleranceDeg: Number.NaN })).toThrow(/toleranceDeg must be/);
  expect(() => new Recognizer({ builtins: "no" as never })).toThrow(/builtins must be/);
});

test("a full recognizer refuses a new gesture and still replaces an old one", () => {
  const recognizer = new Recognizer({ builtins: false });
  for (let i = 0; i < limits.gestures; i++) recognizer.addDirections(`g${i}`, "up");
  expect(() => recognizer.add("extra", [right])).toThrow(/limit/);
  recognizer.add("g7", [right]);
  expect(recognizer.recognize(right).name).toBe("g7");
});

test("a taught gesture counts once towards the limit", () => {
  const recognizer = new Recognizer({ builtins: false });
  for (let i = 1; i < limits.gestures; i++) recognizer.addDirections(`g${i}`, "up");
  recognizer.teach("g1", [right]);
  recognizer.addDirections("last", "up");
  recognizer.teach("g2", [right]);
  expect(() => recognizer.add("extra", [right])).toThrow(/limit/);
});

test("teaching that is refused changes nothing", () => {
  const recognizer = new Recognizer({ builtins: false });
  recognizer.addDirections("mine", "up");
  recognizer.teach("mine", [right]);
  expect(() => recognizer.teach("mine", [])).toThrow(/from 1 to 10/);
  expect(() => recognizer.teach("circle", [right])).toThrow(/neither built in nor written/);
  expect(recognizer.explain(right)).toMatchObject({ name: "mine", candidates: [{ name: "mine" }] });
});

test("with no gestures there is no nearest one", () => {
  const result = new Recognizer({ builtins: false }).recognize(right);
  expect(result).toEqual({ name: null, nearest: null, score: 0 });
});

test("any stroke that moves can be recorded, and scores from 0 to 1", () => {
  // A coarse grid makes strokes that retrace themselves exactly, which is where divisions fail.
  const cell = fc.integer({ min: 0, max: 2 });
  const strokes = fc
    .tuple(fc.array(fc.tuple(cell, cell), { maxLength: 70 }), fc.constantFrom(3, 100, 4e8))
    .map(([cells, size]) =>
      stroke(...[[0, 0], [1, 0], ...cells].flatMap(([x, y], i) => [x * size, y * size, i * 16])),
    );
  fc.assert(
    fc.property(fc.array(strokes, { minLength: 1, maxLength: 4 }), strokes, (samples, drawn) => {
      const recognizer = new Recognizer();
      recognizer.add("a", samples);
      const { candidates } = recognizer.explain(drawn);
      expect(candidates).toHaveLength(5);
      expect(candidates.filter(({ score }) => !(score >= 0 && score <= 1))).toEqual([]);
    }),
    { numRuns: 1000, seed: 1 },
  );
});
