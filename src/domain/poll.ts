import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 25;

interface Polling<T> {
  /** In real time, since it is a caller who waits. */
  patienceMs: number;
  isPending(value: T): boolean;
  readAgain(last: T): Promise<T>;
}

/** The value once it is no longer pending, or as it stands when patience runs out. */
export async function poll<T>(first: T, { patienceMs, isPending, readAgain }: Polling<T>): Promise<T> {
  const giveUpAt = performance.now() + patienceMs;
  let value = first;
  while (isPending(value) && performance.now() < giveUpAt) {
    await sleep(PAUSE_MS);
    value = await readAgain(value);
  }
  return value;
}
