import { expect, test } from 'vitest';
import { MINUTE } from '../../src/domain/time.js';
import { inWaves } from '../../src/domain/waves.js';
import { listAuditRecords } from '../../src/store/changes/audit.js';
import { listIntents } from '../../src/store/changes/intents.js';
import { proposalWorkflowId } from '../../src/workflows/names.js';
import { type App, startApp } from '../support/app.js';
import { advanceWith, replyGate } from './advance-with.js';
import { approveAds } from './approve-ads.js';

const adSetsOf = (sets: number, ads: number) =>
  Array.from({ length: sets }, (_, set) => Array.from({ length: ads }, (_, ad) => ({ name: `Ad ${set}-${ad}` })));

const adNames = async ({ meta }: App) => (await meta.writes({ type: 'ad' })).map(({ params }) => params.name).sort();
const namesIn = (adSets: { name: string }[][]) => adSets.flatMap((ads) => ads.map(({ name }) => name)).sort();

test('calls share waves within their group, and a wave that fails takes no later one with it', async () => {
  const [odd, even, waves] = [{}, {}, [] as number[][]];
  const double = inWaves<number, number>(
    (item) => (item % 2 ? odd : even),
    async (wave) => {
      waves.push(wave);
      if (wave.includes(1)) throw new Error('Lost');
      return wave.map((item) => item * 2);
    },
    2,
  );

  const results = await Promise.all([1, 2, 3, 4, 5].map((item) => double(item).catch(() => null)));
  expect(results).toEqual([null, 4, null, 8, 10]);
  expect(waves).toEqual([[1, 3], [2, 4], [5]]);
});

test('500 ads land once each, with a receipt each in the audit trail, and leave a small history', async () => {
  const app = await startApp();
  const adSets = adSetsOf(10, 50);
  const action = await approveAds(app, adSets);
  await app.clock.idle();

  expect((await app.agent.finished(action)).status).toBe('landed');
  expect(await adNames(app)).toEqual(namesIn(adSets));
  const records = await listAuditRecords(app.deps.db, app.workspace.id, null, 10_000);
  expect(records.filter(({ kind }) => kind === 'step.receipt')).toHaveLength(
    (await listIntents(app.deps.db, action.actionId)).length,
  );
  const history = await app.temporal.workflow.getHandle(proposalWorkflowId(action.actionId)).fetchHistory();
  expect(JSON.stringify(history).length).toBeLessThan(100_000);
});

test('in a wave that several workers run, a refusal fails one ad, and lost replies make no second', async () => {
  const app = await startApp({ sandbox: { latencyMs: 20 } });
  await app.stopWorker();
  const action = await approveAds(app, adSetsOf(2, 20));
  await app.meta.inject({ kind: 'refusal', method: 'POST', path: '/ads$', skip: 5 });
  await app.meta.inject({ kind: 'drop_reply', method: 'POST', path: '/ads$', skip: 10, times: 7 });

  await Promise.all([1, 2, 3].map(() => advanceWith(app, action)));
  await app.runWorker();
  expect((await app.agent.finished(action)).preview.rowsByState).toEqual({ verified: 42, failed: 1 });
  const names = await adNames(app);
  expect([names.length, new Set(names).size]).toEqual([39, 39]);
});

test('a withdrawal among waves stops what has no intent, and accounts for all that has', async () => {
  const app = await startApp();
  await app.stopWorker();
  const action = await approveAds(app, adSetsOf(2, 40));
  const gate = replyGate();
  const run = advanceWith(app, action, (real) => ({
    create: (...given) => (given[0].type === 'ad' ? gate.hold(real.create(...given)) : real.create(...given)),
  }));
  await expect.poll(() => gate.held).toBeGreaterThan(0);
  await app.agent.call('changes_withdraw', action).finally(gate.open);
  await run;

  const { status, preview } = await app.agent.status(action);
  const made = (await adNames(app)).length;
  expect([status, preview.rowsByState]).toEqual(['partial', { verified: 3 + made, withdrawn: 80 - made }]);
});

test('on the limited tier a launch waits for its quota, without an intent for each ad that waits', async () => {
  const app = await startApp({ sandbox: { metaTier: 'limited' } });
  await app.clock.advance(5 * MINUTE);
  const adSets = adSetsOf(1, 30);
  const action = await approveAds(app, adSets);
  for (let windows = 0; windows < 4; windows++) await app.clock.advance(5 * MINUTE);

  expect((await app.agent.finished(action)).status).toBe('landed');
  expect(await adNames(app)).toEqual(namesIn(adSets));
  const refused = (await listIntents(app.deps.db, action.actionId)).filter(({ outcome }) => outcome === 'refused');
  expect(refused.filter(({ receipt }) => receipt?.code)).toEqual([]);
  expect(refused.length).toBeLessThanOrEqual(4 * 6);
});
