import { expect, test } from 'vitest';
import { createLines } from '../../src/domain/lines.js';

test('places are reached in the order of joining, whoever leaves early, and each key has its own line', async () => {
  const join = createLines();
  const [first, impatient, third, fourth] = [join('a'), join('a'), join('a'), join('a')];
  const firsts = () => [first, impatient, third, fourth].map((place) => place.isFirst());
  expect(join('b').isFirst()).toBe(true);

  impatient.leave();
  expect(firsts()).toEqual([true, false, false, false]);
  first.leave();
  await third.reached;
  expect(firsts()).toEqual([false, false, true, false]);
  third.leave();
  await fourth.reached;
  fourth.leave();
  expect(join('a').isFirst()).toBe(true);
});
