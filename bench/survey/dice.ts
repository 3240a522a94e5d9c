import { createHash } from 'node:crypto';
import { present } from '../../src/domain/collections.js';

export type Dice = ReturnType<typeof diceOf>;

/** The same seed gives the same throws, in the same order. */
export function diceOf(seed: string) {
  let thrown = 0;
  const next = () => createHash('sha256').update(`${seed}/${thrown++}`).digest().readUInt32BE();
  const between = (least: number, most: number) => least + (next() % (most - least + 1));
  return {
    between,
    pick: <T>(all: T[]): T => present(all[between(0, all.length - 1)], 'choice'),
    shuffled: <T>(all: T[]): T[] =>
      all
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
