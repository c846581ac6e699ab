/** A percentage in which every data set counts the same, whatever its size. */
export class Rate {
  readonly #sets = new Map<string, { hits: number; total: number }>();

  count(set: string, hit: boolean): void {
    const tally = this.#sets.get(set) ?? { hits: 0, total: 0 };
    tally.hits += Number(hit);
    tally.total += 1;
    this.#sets.set(set, tally);
  }

  /** NaN when nothing was counted. */
  get percent(): number {
    const shares = [...this.#sets.values()].map(({ hits, total }) => hits / total);
    return (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
  }
}

/** The least value that at most `percent` of the values exceed, each set counting the same. */
export function cutoff(values: readonly { set: string; value: number }[], percent: number): number {
  const sizes = new Map<string, number>();
  for (const { set } of values) sizes.set(set, (sizes.get(set) ?? 0) + 1);
  let above = 0;
  for (const { set, value } of values.toSorted((a, b) => b.value - a.value)) {
    above += 100 / sizes.size / (sizes.get(set) as number);
    if (above > percent) return value;
  }
  return Number.NEGATIVE_INFINITY;
}
