export interface Percentiles {
  p50: number;
  p99: number;
}

export function percentiles(samples: number[]): Percentiles {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number =>
    sorted[Math.floor((sorted.length - 1) * share)] ?? Number.NaN;
  return { p50: at(0.5), p99: at(0.99) };
}

/** Milliseconds that `work` takes, over `count` runs. `between` is not timed. */
export async function timed(
  count: number,
  work: (run: number) => Promise<unknown>,
  between: () => Promise<unknown> = async () => {},
): Promise<Percentiles> {
  const samples: number[] = [];
  for (let run = 0; run < count; run++) {
    await between();
    const start = performance.now();
    await work(run);
    samples.push(performance.now() - start);
  }
  return percentiles(samples);
}
