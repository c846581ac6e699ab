import { seeded } from "../../bench/recognition/random.js";

const short = process.env.SOAK === "short";

/** `npm run soak` is the full size. `SOAK_SEED` picks other random choices. */
export const size = short
  ? { gestures: 1500, turns: 150, kills: 15 }
  : { gestures: 10_000, turns: 1000, kills: 100 };

export const random = seeded(Number(process.env.SOAK_SEED ?? 1));
export const pick = (items) => items[Math.floor(random() * items.length)];
export const timeout = short ? 300_000 : 1_800_000;
