import pLimit from 'p-limit';
import { chunksOf } from '../../domain/collections.js';

const BATCHES = 4;
/** Postgres gives a query one core, and calls and approvals need the other connections. */
const AT_ONCE = 2;

/** Reads many accounts in a few batches, however many they are, so that one is taken apart while the next is read. */
export async function inBatches<T, Read>(items: T[], read: (batch: T[]) => Promise<Read[]>): Promise<Read[]> {
  const batches = chunksOf(items, Math.max(1, Math.ceil(items.length / BATCHES)));
  const lane = pLimit(AT_ONCE);
  return (await Promise.all(batches.map((batch) => lane(read, batch)))).flat();
}
