import { type CodingKind, codingKinds } from "../../protocol/kinds.js";

/** What each kind's `PART.ts` exports under that same name. */
export async function loadEach<T>(part: "profile" | "adapter"): Promise<Record<CodingKind, T>> {
  const entries = codingKinds.map(async (kind) => {
    const module = await import(/* @vite-ignore */ `./${kind}/${part}.js`);
    return [kind, module[part]];
  });
  return Object.fromEntries(await Promise.all(entries));
}
