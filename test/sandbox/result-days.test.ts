import { expect, test } from 'vitest';
import { type SandboxOptions, startSandbox } from '../../src/sandbox/server.js';
import { testCleanup } from '../support/app.js';
import { GOOGLE, GoogleSide } from '../support/google.js';
import { MetaSide } from '../support/meta.js';

/** Each platform's days of February, oldest first, as seen on 1 March. */
async function february(options: SandboxOptions) {
  const { url, close } = await startSandbox({ ...options, clock: { now: () => new Date('2027-03-01T18:00Z') } });
  testCleanup().add(close);
  const [since, until] = ['2027-02-01', '2027-02-28'];
  const query = `SELECT segments.date, metrics.cost_micros FROM customer
    WHERE segments.date BETWEEN '${since}' AND '${until}' ORDER BY segments.date`;
  const daily = { time_range: { since, until }, time_increment: 1 };
  return {
    meta: await new MetaSide(url).list('act_1000000001/insights', 'spend', daily),
    google: await new GoogleSide(url).search(GOOGLE.us, query),
  };
}

test('with fewer days of results, the earlier days are empty and the others are the same', async () => {
  const [whole, short] = [await february({}), await february({ resultDays: 5 })];
  expect([whole.meta.length, whole.google.length]).toEqual([28, 28]);
  expect(short).toEqual({ meta: whole.meta.slice(-5), google: whole.google.slice(-5) });
});
