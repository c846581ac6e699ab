// Turns a fuzzer's bytes into arguments for the addon: mostly right ones, and any may be wrong.

const EDGES = [0, -1, 0.5, 1e-300, 1e-20, 2 ** 31, 2 ** 32, 1e9, 1e39, 1e300, Infinity, NaN];
const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array, BigInt64Array];
const MODIFIERS = ["ctrl", "alt", "shift", "super"];

export const SETTINGS = {
  trigger: "right",
  startPx: 12,
  sampleIntervalMs: 16,
  minStepPx: 3,
  minLengthPx: 80,
  holdMs: 400,
};

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

export class Arguments {
  /** The addon's objects so far, to be mistaken for each other. */
  objects = [];
  /** Runs whenever the addon calls back into a getter or a conversion. */
  meddle = () => {};
  #bytes;
  #read = 0;
  #lent = [];

  constructor(bytes) {
    this.#bytes = bytes;
  }

  get spent() {
    return this.#read >= this.#bytes.length;
  }

  /** Zero once the bytes are spent. */
  below(count) {
    return (this.#bytes[this.#read++] ?? 0) % count;
  }

  among(...values) {
    return values[this.below(values.length)];
  }

  /** What `right` makes, or now and then a near miss, or anything else. */
  usually(right, nearMiss = right) {
    const roll = this.below(256);
    if (roll < 232) return right();
    return roll < 244 ? nearMiss() : this.#wrong(right);
  }

  /** A getter or a conversion may detach it while the addon holds it. */
  typedArray(right) {
    const lend = () => {
      this.#lent.push(right());
      return this.#lent.at(-1);
    };
    return this.usually(lend, () => new (this.among(...ARRAYS))(this.among(99, 0, 1, 3)));
  }

  #wrong(right) {
    return this.among(
      () => this.among(undefined, null, true, 1n, Symbol("wrong"), () => {}),
      () => this.among("", "a\0b", "\ud800", "é".repeat(5000), ...EDGES),
      () => this.among({}, Object.create(null), [], [[]], Float32Array.of(1, 2, 3)),
      () => this.among(new ArrayBuffer(24), new DataView(new ArrayBuffer(24))),
      () => this.among(...this.objects, {}),
      () => Object.create(this.among(...this.objects, null)),
      () => new Proxy(Object(right()), {}),
      () => ({ [Symbol.toPrimitive]: this.#trap(right) }),
      () => {
        const stroke = Float64Array.of(0, 0, 0, 99, 0, 16);
        detach(stroke);
        return stroke;
      },
    )();
  }

  #trap(right) {
    return () => {
      this.among(
        this.meddle,
        () => this.#lent.splice(0).forEach(detach),
        () => {
          throw new Error("thrown by the caller's own code");
        },
      )();
      return right();
    };
  }

  /** Fills `target` from functions that make its fields, a few of which become getters. */
  #fill(target, makers) {
    for (const [key, make] of Object.entries(makers)) {
      if (this.below(64) < 63) target[key] = make();
      else Object.defineProperty(target, key, { get: this.#trap(make) });
    }
    return target;
  }

  record(makers) {
    return this.usually(() => this.#fill({}, makers));
  }

  list(most, make) {
    return this.usually(
      () => this.#fill([], Array(this.below(most + 1)).fill(make)),
      () => new Array(this.among(2 ** 32 - 1, 1, 11)),
    );
  }

  oneOf(...values) {
    return this.usually(() => this.among(...values));
  }

  flag() {
    return this.oneOf(false, true);
  }

  number(usual) {
    return this.usually(
      () => usual,
      () => this.among(...EDGES) * this.among(1, -1),
    );
  }

  stroke() {
    return this.typedArray(() => {
      const points = Array.from({ length: this.below(12) }, (_, index) => [
        this.below(256) * 4,
        this.below(256) * 3,
        index * 16,
      ]);
      const stroke = Float64Array.from(points.flat());
      if (this.below(4) === 3) stroke[this.below(36)] = this.among(...EDGES);
      return this.below(8) === 7 ? stroke.subarray(this.below(4)) : stroke;
    });
  }

  modifiers() {
    return this.list(2, () => this.oneOf(...MODIFIERS));
  }

  rule() {
    const text = () => this.oneOf(undefined, "Probe");
    return this.record({ class: text, title: text });
  }

  /** The right settings with one or two changed, since one wrong field hides all after it. */
  settings() {
    const amount = (usual) => () => this.number(usual);
    const changes = Object.entries({
      trigger: () => this.oneOf("right", "middle", "back", "forward"),
      startPx: amount(0),
      sampleIntervalMs: amount(0),
      minStepPx: amount(0),
      minLengthPx: amount(0),
      holdMs: amount(0),
      confirmMs: amount(200),
      doubleClickMs: amount(0),
      modifierSets: () => this.list(3, () => this.modifiers()),
      chords: () => this.list(4, () => this.oneOf("wheel-up", "rocker", "double-click")),
      exclude: () => this.list(2, () => this.rule()),
      excludeFullScreen: () => this.flag(),
    });
    const chosen = [this.among(...changes), this.among(...changes)];
    return this.usually(() => this.#fill({ ...SETTINGS }, Object.fromEntries(chosen)));
  }
}
