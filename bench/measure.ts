export interface Row {
  name: string;
  samples: number[];
  /** The median that it should stay under. */
  goalMs?: number;
  /** The same work done another way, and how many times faster than that we should be. */
  rival?: { samples: number[]; goalTimes?: number };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** `once` returns the time that counts, so that it can prepare untimed. The first fifth is thrown away as warm-up. */
export async function sample<T = number>(count: number, once: (index: number) => Promise<T>): Promise<T[]> {
  const warmUp = Math.floor(count / 5);
  const samples: T[] = [];
  for (let index = 0; index < warmUp + count; index++) samples.push(await once(index));
  return samples.slice(warmUp);
}

export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

export const showMs = (ms: number): string => ms.toFixed(ms < 100 ? 1 : 0);

const verdict = (isMet: boolean) => (isMet ? 'met' : 'MISSED');

function goalOf({ samples, goalMs, rival }: Row): string {
  const ours = percentile(samples, 0.5);
  if (!rival) return goalMs ? `${goalMs}, ${verdict(ours <= goalMs)}` : '';
  const theirs = percentile(rival.samples, 0.5);
  const compared = `${(theirs / ours).toFixed(2)} times as fast as its ${showMs(theirs)}`;
  return rival.goalTimes
    ? `${compared}; goal ${rival.goalTimes}, ${verdict(theirs / ours >= rival.goalTimes)}`
    : compared;
}

export function printRow(row: Row): void {
  const [median, slow] = [0.5, 0.95].map((share) => showMs(percentile(row.samples, share)));
  console.log(`| ${row.name} | ${median} | ${slow} | ${row.samples.length} | ${goalOf(row)} |`);
}

export const HEADER = '| Work | Median, ms | 95th, ms | Runs | Goal, ms |\n|---|--:|--:|--:|---|';
