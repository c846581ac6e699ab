import { expect, test } from "vitest";
import { decode, encode, encodeInParts } from "../../src/protocol/codec.js";

test("a large message is encoded in small parts that say the same", () => {
  const turn = { prompt: "登录 ".repeat(50), reply: null, absent: undefined, steps: [[], {}, 1.5] };
  const long = { text: "x".repeat(300_000), bytes: Buffer.of(1, 2) };
  const message = { id: 1, payload: { turns: Array(5000).fill(turn), long, absent: undefined } };
  const parts = [...encodeInParts(message)];
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(310_000);
  expect(decode(Buffer.concat(parts))).toEqual(decode(encode(message)));
});
