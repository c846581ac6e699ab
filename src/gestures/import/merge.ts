import { isDeepStrictEqual } from "node:util";
import { type Binding, GesturesFile, resolveGestures } from "../../config/gestures.js";
import { parseKey } from "../../protocol/binding-key.js";
import { FlickmuxError } from "../../protocol/errors.js";
import { sameConditions } from "../bindings.js";
import type { Library } from "../library.js";
import type { Findings, Left } from "./findings.js";
import { place, sameAction } from "./place.js";

export interface Imported {
  /** The gestures of gestures.json that the file's shapes have become. */
  gestures: string[];
  /** The file's bindings, as they now stand. */
  bindings: Record<string, Binding[]>;
  excluded: string[];
  left: Left[];
}

const defaults = resolveGestures(GesturesFile.parse({})).bindings;

/**
 * Adds what another tool's file holds. Only `force` takes a binding away: without it, a clash with
 * one of the user's is refused, and a clash with a default arrives disabled beside it.
 */
export function merge(library: Library, findings: Findings, force: boolean): Imported {
  const { config } = library;
  const { placed, recorded, left } = place(findings.entries, config);
  const lists = new Map<string, Binding[]>();
  const arrived = new Map<string, Set<Binding>>();
  const clashes = new Set<string>();

  for (const { name, key, bindings } of placed) {
    for (const binding of bindings) {
      const list = lists.get(key) ?? config.bindings.get(key) ?? [];
      const inPlace = list.filter((other) => sameConditions(other, binding));
      const twin = inPlace.find((other) => sameAction(other, binding));
      const rivals = inPlace.filter((other) => other !== twin && other.enabled !== false);
      const isDefault = (other: Binding): boolean =>
        (defaults.get(key) ?? []).some((one) => isDeepStrictEqual(one, other));

      let kept = twin ?? binding;
      if (twin && twin.enabled !== false) lists.set(key, list);
      else if (force && (rivals.length > 0 || !twin)) {
        kept = binding;
        lists.set(key, [...list.filter((other) => !inPlace.includes(other)), kept]);
      } else {
        if (!twin && !inPlace.every(isDefault)) clashes.add(describeSlot(key, binding));
        if (!twin && rivals.length > 0) kept = { ...binding, enabled: false };
        if (rivals[0]) left.push({ name, reason: whyDisabled(key, binding, rivals[0]) });
        lists.set(key, twin ? list : [...list, kept]);
      }
      arrived.set(key, (arrived.get(key) ?? new Set()).add(kept));
    }
  }
  if (clashes.size > 0) {
    const lines = [...clashes].map((slot) => `${slot} is already bound. --force replaces it.`);
    throw new FlickmuxError("refused", lines.join("\n"));
  }

  for (const [key, list] of lists) library.rebind(key, list);
  library.exclude(findings.excluded);
  // Last, because each edit parses the text again, and samples are most of it.
  library.import({ gestures: Object.fromEntries(recorded), bindings: {} }, false);

  const used = new Set([...lists.keys()].map((key) => parseKey(key).gesture));
  const defined = library.export([]).gestures;
  return {
    gestures: [...used].filter((name) => recorded.has(name) || Object.hasOwn(defined, name)),
    bindings: Object.fromEntries([...arrived].map(([key, bindings]) => [key, [...bindings]])),
    excluded: findings.excluded,
    left: [...findings.left, ...left],
  };
}

function whyDisabled(key: string, binding: Binding, rival: Binding): string {
  const fix = `flickmux gestures enable ${key} --force ${binding.class ? "--class CLASS" : "--general"}`;
  return `it is disabled, because ${key} is bound to ${rival.action}. To replace that: ${fix}`;
}

function describeSlot(key: string, binding: Binding): string {
  return `"${key}"${binding.class ? ` in ${binding.class}` : ""}`;
}
