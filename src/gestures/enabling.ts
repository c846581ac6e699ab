import type { Binding } from "../config/gestures.js";
import { suggest } from "../config/suggest.js";
import { normalKey } from "../protocol/binding-key.js";
import { FlickmuxError } from "../protocol/errors.js";
import { sameConditions } from "./bindings.js";
import type { Library } from "./library.js";

/** Which of a gesture's bindings are meant. With neither, all are. */
export interface Selection {
  class?: string | null;
  /** Those for no class in particular. */
  general?: boolean | null;
}

/** Turns bindings off, and returns them. */
export function disable(library: Library, key: string, selection: Selection): Binding[] {
  const { list, chosen } = select(library, key, selection);
  const off = (binding: Binding): Binding => ({ ...binding, enabled: false });
  library.rebind(
    key,
    list.map((binding) => (chosen.includes(binding) ? off(binding) : binding)),
  );
  return chosen.map(off);
}

/**
 * Turns bindings on. Of several with the same conditions only one can ever be chosen, so the first
 * is turned on, and one that is on already gives way only to `force`, which removes it.
 */
export function enable(
  library: Library,
  key: string,
  selection: Selection & { force?: boolean | null },
): { enabled: Binding[]; removed: Binding[] } {
  const { list, chosen } = select(library, key, selection);
  const isOn = (binding: Binding): boolean => binding.enabled !== false;
  const peersOf = (binding: Binding): Binding[] =>
    chosen.filter((other) => sameConditions(other, binding));
  const winners = chosen.filter((binding) => {
    const peers = peersOf(binding);
    return binding === (peers.find((peer) => !isOn(peer)) ?? peers[0]);
  });
  const removed = winners
    .filter((winner) => !isOn(winner))
    .flatMap(peersOf)
    .filter(isOn);
  if (removed[0] && !selection.force)
    throw refusal(`"${key}" is already bound to ${removed[0].action}. --force replaces it.`);

  const on = ({ enabled: _, ...binding }: Binding): Binding => binding;
  library.rebind(
    key,
    list
      .filter((binding) => !removed.includes(binding))
      .map((binding) => (winners.includes(binding) && !isOn(binding) ? on(binding) : binding)),
  );
  return { enabled: winners.map(on), removed };
}

function select(
  { config }: Library,
  key: string,
  selection: Selection,
): { list: Binding[]; chosen: Binding[] } {
  const list = config.bindings.get(normalKey(key));
  if (!list) throw refusal(`"${key}" is not bound; ${suggest(key, [...config.bindings.keys()])}`);
  const wanted = selection.class?.toLowerCase();
  const all = wanted === undefined && !selection.general;
  const chosen = list.filter((binding) => all || binding.class?.toLowerCase() === wanted);
  if (chosen.length > 0) return { list, chosen };
  throw refusal(`"${key}" has no such binding. See: flickmux gestures`);
}

function refusal(message: string): FlickmuxError {
  return new FlickmuxError("refused", message);
}
