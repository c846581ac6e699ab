export interface Percentiles {
  p50: number;
  p99: number;
}

export function quantile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)] ?? Number.NaN;
}

export function percentiles(samples: number[]): Percentiles {
  return { p50: quantile(samples, 0.5), p99: quantile(samples, 0.99) };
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
