// What the benchmarks share. `RUNS` sets how many runs a median is taken of.

const RUNS = Number(process.env.RUNS ?? 3);

/** @param {() => unknown} work */
export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/**
 * The median of each figure over several runs of `measure`, to three digits. A figure that it
 * lacks, such as the time of a peer that is not installed, is left out.
 *
 * @param {() => Promise<Record<string, number | undefined>>} measure
 * @returns {Promise<Record<string, number>>}
 */
export async function medians(measure) {
  /** @type {Record<string, number | undefined>[]} */
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await measure());
  const median = (/** @type {string} */ name) =>
    runs.map((run) => Number(run[name])).sort((a, b) => a - b)[RUNS >> 1];
  const names = Object.keys(runs[0]).filter((name) => runs[0][name] !== undefined);
  return Object.fromEntries(names.map((name) => [name, +median(name).toPrecision(3)]));
}
