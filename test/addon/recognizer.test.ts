import { describe, expect, test } from "vitest";
import { seeded } from "../../bench/recognition/random.js";
import {
  arc,
  builtinCurves,
  type Curve,
  draw,
  polyline,
  randomCurve,
  rounded,
  type Xy,
} from "../../bench/recognition/synthetic.js";
import { Recognizer } from "../../bindings/recognizer.js";

/** The curve exactly, in whole pixels. */
function trace(curve: Curve, { size = 200, steps = 40, stepMs = 16, origin = 0 } = {}) {
  const points = Array.from({ length: steps + 1 }, (_, i) => [
    ...curve(i / steps).map((value) => Math.round(origin + value * size)),
    i * stepMs,
  ]);
  return Float64Array.from(points.flat());
}

const through = (...flat: number[]) =>
  polyline(...flat.flatMap((x, i): Xy[] => (i % 2 ? [] : [[x, flat[i + 1] as number]])));
const heading = (deg: number) =>
  through(0, 0, Math.cos((deg * Math.PI) / 180), Math.sin((deg * Math.PI) / 180));

const check = through(0, 0, 0.3, 0.4, 1, -0.7);
const zigzag = through(0, 0, 1, 0, 0, 1, 1, 1);

function samplesOf(curve: Curve, count = 3, seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => draw(curve, random));
}

function namesFor(recognizer: Recognizer, curve: Curve) {
  return [...new Set(samplesOf(curve, 30, 2).map((stroke) => recognizer.recognize(stroke).name))];
}

describe("built-ins", () => {
  const recognizer = new Recognizer();
  const nameOf = (curve: Curve, options = {}) => recognizer.recognize(trace(curve, options)).name;

  test.each(Object.entries(builtinCurves))("%s, at any size, place and pace", (name, curve) => {
    expect(namesFor(recognizer, curve)).toEqual([name]);
    expect(nameOf(curve, { size: 40 })).toBe(name);
    expect(nameOf(curve, { size: 4000, origin: -1e6 })).toBe(name);
    expect(nameOf(curve, { steps: 600, stepMs: 1 })).toBe(name);
    expect(nameOf(curve, { steps: 20_000, stepMs: 20, size: 20_000 })).toBe(name);
    expect(nameOf(curve, { stepMs: 0 })).toBe(name);
    expect(new Recognizer({ strictness: 1 }).recognize(trace(curve)).name).toBe(name);
  });

  test("a three-point flick and a slow stroke in 1 px steps", () => {
    expect(nameOf(heading(5), { steps: 2, stepMs: 4 })).toBe("swipe-right");
    expect(nameOf(heading(5), { steps: 2, stepMs: 12 })).toBe("swipe-right");
    expect(nameOf(heading(-115), { size: 90, steps: 90, stepMs: 40 })).toBe("swipe-up");
    expect(nameOf(through(0, 0, 0, 1, 1, 1), { steps: 2 })).toBe("l-shape");
  });

  test.each([15, 30, 40])("a swipe may lean %d degrees when told so, and no more", (limit) => {
    for (const strictness of [0, 0.5, 1]) {
      const lenient = new Recognizer({ toleranceDeg: limit, strictness });
      expect(lenient.recognize(trace(heading(limit - 1))).name).toBe("swipe-right");
      expect(lenient.recognize(trace(heading(limit + 1))).name).toBeNull();
    }
  });

  test("a swipe may bow, or end in a hook", () => {
    expect(nameOf(rounded(through(0, 0, 0.5, -0.15, 1, 0), 0.3))).toBe("swipe-right");
    expect(nameOf(through(0, 0, 1, 0, 0.9, 0.02))).toBe("swipe-right");
  });

  test("a wavering line is a swipe, unless it is also corrected at its end", () => {
    const wavering = [0, 0, 0.2, 0.012, 0.4, -0.012, 0.6, 0.012, 0.8, -0.012, 1, 0];
    expect(nameOf(through(...wavering))).toBe("swipe-right");
    expect(nameOf(through(0, 0, 1, 0, 0.94, 0.02))).toBe("swipe-right");
    expect(nameOf(through(...wavering, 0.94, 0.02))).toBeNull();
  });

  test("a circle runs either way from any start, a little short or long", () => {
    for (let start = 0; start < 360; start += 25) {
      for (const sweep of [325, 360, 450, -325, -360, -450]) {
        expect(nameOf(arc(start, sweep)), `${start} ${sweep}`).toBe("circle");
      }
    }
  });

  test("an L may have uneven legs or a round corner", () => {
    for (const foot of [0.35, 0.5, 1, 2]) {
      expect(nameOf(through(0, 0, 0, 1, foot, 1))).toBe("l-shape");
      expect(nameOf(rounded(through(0, 0, 0, 1, foot, 1), 0.15))).toBe("l-shape");
    }
  });

  test.each(
    Object.entries({
      diagonal: heading(45),
      "there and back": through(0, 0, 1, 0, 0, 0),
      "there and half back": through(0, 0, 0, 1, 0, 0.5),
      "mirrored L": through(0, 0, 0, 1, -1, 1),
      "reversed L": through(1, 1, 0, 1, 0, 0),
      v: through(0, 0, 0.5, 1, 1, 0),
      u: through(0, 0, 0, 1, 1, 1, 1, 0),
      "wide bend": through(0, 0, 0.45, 1, 1.45, 1.45),
      "deep arc": arc(-150, 120),
      "half circle": arc(180, -180),
      "three quarters of a circle": arc(0, 260),
      square: through(0, 0, 0, 1, 1, 1, 1, 0, 0, 0),
      triangle: through(0.5, 0, 0, 0.9, 1, 0.9, 0.5, 0),
      sawtooth: through(0, 0, 0.25, 0.25, 0.5, 0, 0.75, 0.25, 1, 0),
      check,
      zigzag,
    }),
  )("%s is rejected", (_, curve) => {
    expect(namesFor(recognizer, curve)).toEqual([null]);
  });
});

describe("gestures of one's own", () => {
  test.each([1, 3, 10])("%d samples are enough, and direction matters", (count) => {
    const recognizer = new Recognizer({ builtins: false });
    recognizer.add("check", samplesOf(check, count));
    expect(namesFor(recognizer, check)).toEqual(["check"]);
    expect(namesFor(recognizer, (t) => check(1 - t))).toEqual([null]);
    expect(recognizer.recognize(trace(zigzag))).toMatchObject({ name: null, nearest: "check" });
  });

  test("samples that disagree are each matched, and let nothing else in", () => {
    const recognizer = new Recognizer({ builtins: false });
    recognizer.add("either", [trace(check), trace(zigzag)]);
    expect(namesFor(recognizer, check)).toEqual(["either"]);
    expect(namesFor(recognizer, zigzag)).toEqual(["either"]);
    for (const curve of Object.values(builtinCurves)) {
      expect(namesFor(recognizer, curve)).toEqual([null]);
    }
  });

  test("recorded, written and built-in gestures leave each other alone", () => {
    const written = {
      "down-left": through(0, 0, 0, 1, -1, 1),
      "up-down": through(0, 0, 0, -1, 0.05, 0),
      "right-left": through(0, 0, 1, 0, 0.3, 0),
      "down-right-up": through(0, 0, 0, 1, 1, 1, 1, 0),
      "right-down-left-up": through(0, 0, 1, 0, 1, 1, 0, 1, 0, 0),
      "up-right-down-right-up-right-down-right": through(
        ...[0, 0, 0, -1, 1, -1, 1, 0, 2, 0, 2, -1, 3, -1, 3, 0, 4, 0],
      ),
    };
    const recorded = { check, zigzag, diagonal: heading(45) };
    const recognizer = new Recognizer();
    for (const name of Object.keys(written)) recognizer.addDirections(name, name);
    for (const [name, curve] of Object.entries(recorded)) recognizer.add(name, samplesOf(curve));
    for (const [name, curve] of Object.entries({ ...builtinCurves, ...written, ...recorded })) {
      expect(namesFor(recognizer, curve)).toEqual([name]);
    }
  });

  test("a name has one meaning, the latest", () => {
    const recognizer = new Recognizer();
    recognizer.add("circle", samplesOf(check));
    expect(namesFor(recognizer, arc(0, 360))).toEqual([null]);
    expect(namesFor(recognizer, check)).toEqual(["circle"]);
    recognizer.addDirections("circle", "up-left");
    expect(namesFor(recognizer, check)).toEqual([null]);
    expect([recognizer.remove("circle"), recognizer.remove("circle")]).toEqual([true, false]);
  });

  test("a taught built-in is drawn either way, until it is taught again, replaced or removed", () => {
    const recognizer = new Recognizer();
    const names = () => [arc(0, 360), check, zigzag].flatMap((one) => namesFor(recognizer, one));
    recognizer.teach("circle", samplesOf(check));
    expect(names()).toEqual(["circle", "circle", null]);
    recognizer.teach("circle", samplesOf(zigzag));
    expect(names()).toEqual(["circle", null, "circle"]);
    expect([recognizer.remove("circle"), recognizer.remove("circle")]).toEqual([true, false]);
    expect(names()).toEqual([null, null, null]);

    recognizer.teach("l-shape", samplesOf(check));
    recognizer.add("l-shape", samplesOf(zigzag));
    expect(names()).toEqual([null, null, "l-shape"]);
    expect(namesFor(recognizer, through(0, 0, 0, 1, 1, 1))).toEqual([null]);
  });

  test("a taught built-in is one candidate, with the better of its scores", () => {
    const recognizer = new Recognizer();
    recognizer.teach("swipe-right", samplesOf(heading(40)));
    for (const deg of [0, 40]) {
      const { name, score, candidates } = recognizer.explain(trace(heading(deg)));
      expect(name).toBe("swipe-right");
      expect(candidates).toHaveLength(5);
      expect(candidates.filter((one) => one.name === name)).toEqual([{ name, score }]);
    }
  });

  test("directions that repeat a built-in's take its place", () => {
    const recognizer = new Recognizer();
    recognizer.addDirections("mine", "down-right");
    expect(namesFor(recognizer, through(0, 0, 0, 1, 1, 1))).toEqual(["mine"]);
  });

  test("each of 2,000 gestures is found, also after others are removed", () => {
    const random = seeded(5);
    const strokes = Array.from({ length: 2000 }, () => draw(randomCurve(random), random));
    const recognizer = new Recognizer({ builtins: false });
    for (const [i, stroke] of strokes.entries()) recognizer.add(`g${i}`, [stroke]);
    for (let i = 0; i < strokes.length; i += 100) recognizer.remove(`g${i}`);
    const wrong = strokes.filter(
      (stroke, i) => (recognizer.recognize(stroke).name === `g${i}`) !== (i % 100 !== 0),
    );
    expect(wrong).toHaveLength(0);
  });

  test("samples replayed 16 ms apart score as they did when drawn", () => {
    const recognizer = new Recognizer();
    const drawn = trace(check, { steps: 300, stepMs: 3 });
    recognizer.add("check", samplesOf(check));
    const replayed = recognizer.sample(drawn).map((v, i) => (i % 3 === 2 ? ((i - 2) / 3) * 16 : v));
    expect(replayed.length).toBeLessThan(drawn.length / 4);
    expect(recognizer.recognize(replayed)).toEqual(recognizer.recognize(drawn));
  });
});

test("explain agrees with recognize, and strictness moves only the threshold", () => {
  const recognizers = [0, 0.5, 1].map((strictness) => new Recognizer({ strictness }));
  for (const each of recognizers) each.add("check", samplesOf(check));
  const random = seeded(6);
  const accepted = recognizers.map(() => 0);
  for (let round = 0; round < 1000; round++) {
    const stroke = draw(randomCurve(random), random);
    recognizers.forEach((recognizer, i) => {
      const { threshold, candidates, ...result } = recognizer.explain(stroke);
      const scores = candidates.map(({ score }) => score);
      expect(candidates[0]).toEqual({ name: result.nearest, score: result.score });
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect(result.name !== null).toBe(result.score >= threshold);
      expect(result.score).toBe(recognizers[0].recognize(stroke).score);
      accepted[i] += Number(result.name !== null);
    });
  }
  expect(accepted[0]).toBeGreaterThan(accepted[1]);
  expect(accepted[1]).toBeGreaterThan(accepted[2]);
});
