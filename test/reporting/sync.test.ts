import { expect, test } from 'vitest';
import { addDays, lengthOf } from '../../src/domain/days.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { continueSync, requestSync } from '../../src/services/reporting/sync.js';
import { restoreSchedules } from '../../src/services/sweep.js';
import { findSyncJob } from '../../src/store/reporting/sync-jobs.js';
import { syncScheduleId } from '../../src/workflows/names.js';
import { type App, startApp, testCleanup } from '../support/app.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';
import { useOtherMeta } from './live-support.js';

async function syncByTool({ agent, account, clock }: App) {
  const { jobId, status } = await agent.call('meta_sync', { accountId: account.id });
  expect(status).toBe('queued');
  await clock.idle();
  return () => agent.call('jobs_status', { kind: 'background', id: jobId });
}

const campaignNames = async ({ agent, account }: App) =>
  (await agent.call('campaigns_structure', { accountId: account.id })).campaigns.map(({ name }: Json) => name);

test('a sync picks up outside edits, keeps the spend of what was deleted, and drops what was restated away', async () => {
  const app = await startApp();
  const before = await app.agent.call('reporting_overview');
  await app.meta.post((await app.campaign('Guides')).entityId, { name: 'Renamed' });
  await app.meta.request('DELETE', (await app.campaign('Retargeting')).entityId);
  const row = await app.deps.db
    .selectFrom('dailyMetrics')
    .selectAll()
    .where('level', '=', 'campaign')
    .orderBy('day', 'desc')
    .offset(20)
    .executeTakeFirstOrThrow();
  await app.deps.db
    .insertInto('dailyMetrics')
    .values({ ...row, entityId: '999' })
    .execute();

  expect((await (await syncByTool(app))()).status).toBe('succeeded');
  expect(await campaignNames(app)).toContain('Renamed');
  expect(await campaignNames(app)).not.toContain('Retargeting - Site visitors');
  const after = await app.agent.call('reporting_overview');
  expect(after.entities.map(({ id, spend }: Json) => [id, spend])).toEqual(
    before.entities.map(({ id, spend }: Json) => [id, spend]),
  );
  expect(after.entities.find(({ name }: Json) => name.startsWith('Retargeting')).status).toBe('DELETED');
});

test('after a long outage the mirror says that it is stale, and the next sync leaves no hole', async () => {
  const app = await startApp();
  await app.clock.advance(40 * DAY);
  expect((await app.agent.call('reporting_overview')).accounts[0].notes).toEqual([
    expect.stringContaining('over 3 hours old'),
  ]);

  await syncByTool(app);
  const { to } = (await app.agent.call('reporting_overview')).accounts[0];
  const from = addDays(to, -80);
  const [truth] = await app.meta.list(`${app.account.externalId}/insights`, 'spend', {
    time_range: { since: from, until: to },
  });
  expect((await app.agent.call('reporting_overview', { from, to })).accounts[0]).toMatchObject({
    spend: Number(truth.spend),
    gaps: [],
    notes: [],
  });
});

test('a sync rides out a throttle, errors and a request for less data, with the same figures', async () => {
  const app = await startApp();
  const { totals, entities } = await app.agent.call('reporting_overview');
  await app.meta.inject({ kind: 'too_much_data', path: '/ads' });
  await app.meta.inject({ kind: 'too_much_data', path: '/insights', times: 3 });
  await app.meta.inject({ kind: 'throttle', path: '/insights', delayMs: 10 * MINUTE });
  await app.meta.inject({ kind: 'transient', path: '/insights' });

  const job = await syncByTool(app);
  expect(await job()).toMatchObject({ status: 'running', detail: expect.stringContaining('request limit') });
  await app.clock.advance(10 * MINUTE);
  await expect.poll(async () => (await job()).status).toBe('succeeded');
  expect(await app.agent.call('reporting_overview')).toMatchObject({ totals, entities });
});

test('a dead token fails the sync, and reports say so while keeping the old figures', async () => {
  const app = await startApp();
  await app.meta.inject({ kind: 'revoked_token' });

  expect(await (await syncByTool(app))()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('connect meta'),
  });
  expect((await app.agent.call('reporting_overview')).accounts[0]).toMatchObject({
    spend: expect.any(Number),
    notes: [expect.stringContaining('The last sync failed')],
  });
});

test('each account has an hourly Schedule that syncs it, and that is made again if it is lost', async () => {
  const app = await startApp({ backEnd: devServer });
  const schedule = app.temporal.schedule.getHandle(syncScheduleId(app.account.id));
  await restoreSchedules(app.deps);
  await schedule.delete();
  await restoreSchedules(app.deps);
  await restoreSchedules(app.deps);
  app.cleanup.add(() => schedule.delete());

  const [next, following] = (await schedule.describe()).info.nextActionTimes.map(Number) as [number, number];
  expect(following - next).toBe(HOUR);
  await app.meta.post((await app.campaign('Guides')).entityId, { name: 'Renamed' });
  await schedule.backfill({ start: new Date(next - HOUR - MINUTE), end: new Date(next - HOUR + MINUTE) });
  await expect.poll(() => campaignNames(app)).toContain('Renamed');
});

test('a report that times out is asked for again in smaller parts', async () => {
  const app = await startApp({ env: { COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS: '4' } });
  await app.meta.inject({ kind: 'slow_reply', path: '/insights', delayMs: 60_000 });
  await app.stopWorker();
  const { id } = await requestSync(app.deps, app.account);

  await continueSync(app.deps, id, new AbortController().signal);
  const parts = (await findSyncJob(app.deps.db, id))?.progress?.parts ?? [];
  expect(parts.flatMap((part) => (part.kind === 'metrics' ? lengthOf(part.period) : []))).toEqual([15, 14, 29, 29, 29]);
});

test('a sync that fails near its end changes nothing in the mirror', async () => {
  const app = await startApp();
  const mirror = () =>
    Promise.all([
      app.deps.db.selectFrom('dailyMetrics').selectAll().orderBy('level').orderBy('day').orderBy('entityId').execute(),
      app.deps.db.selectFrom('entities').selectAll().orderBy('id').execute(),
    ]);
  const before = await mirror();
  await app.meta.post((await app.campaign('Guides')).entityId, { name: 'Renamed' });
  await app.clock.advance(3 * DAY);
  await app.meta.inject({ kind: 'revoked_token', path: '/insights', skip: 3 });

  expect((await (await syncByTool(app))()).status).toBe('failed');
  expect(await mirror()).toEqual(before);
  expect(await app.deps.db.selectFrom('syncPages').select('step').execute()).toEqual([]);
});

test('a large first sync goes in parts through report runs, shows its progress, and resumes where it was', async () => {
  const app = await startApp();
  const { meta } = await useOtherMeta(app, { metaCampaigns: 110 }, testCleanup());
  const { db } = app.deps;
  await db.deleteFrom('dailyMetrics').execute();
  await db.updateTable('adAccounts').set({ coveredFrom: null, coveredTo: null, syncedAt: null }).execute();
  await meta.configure({ metaReportSeconds: 600, metaFailingReports: 1 });

  const job = await syncByTool(app);
  expect(await job()).toMatchObject({
    status: 'running',
    detail: expect.stringContaining('preparing a report'),
    progress: { partsDone: 5, reading: expect.stringMatching(/^campaign figures/) },
  });
  expect((await app.agent.call('reporting_overview')).accounts[0]).not.toHaveProperty('spend');

  await app.stopWorker();
  await app.runWorker();
  await meta.configure({ metaReportSeconds: 0 });
  await app.clock.advance(10 * MINUTE);
  await expect.poll(async () => (await job()).status).toBe('succeeded');

  const { coveredFrom: since, coveredTo: until } = await db
    .selectFrom('adAccounts')
    .selectAll()
    .executeTakeFirstOrThrow();
  const [truth] = await meta.list(`${app.account.externalId}/insights`, 'spend', { time_range: { since, until } });
  const byLevel = await db
    .selectFrom('dailyMetrics')
    .select(({ fn }) => fn.sum('spend').as('spend'))
    .groupBy('level')
    .execute();
  expect(byLevel.map(({ spend }) => Number(spend) / 1e6)).toEqual(Array(4).fill(Number(truth.spend)));
});

test('two workers on one sync store each row once', async () => {
  const app = await startApp();
  const { totals, entities } = await app.agent.call('reporting_overview');
  await app.stopWorker();
  const { id } = await requestSync(app.deps, app.account);
  const work = async () => {
    while ((await continueSync(app.deps, id, new AbortController().signal)) !== null);
  };

  await Promise.all([work(), work()]);
  expect((await findSyncJob(app.deps.db, id))?.status).toBe('succeeded');
  expect(await app.agent.call('reporting_overview')).toMatchObject({ totals, entities });
});

test("on Meta's limited tier, a large sync waits for quota instead of being blocked", async () => {
  const app = await startApp();
  const { meta } = await useOtherMeta(app, { metaCampaigns: 150 }, testCleanup());
  await app.clock.advance(HOUR);
  await meta.configure({ metaTier: 'limited' });
  await app.deps.db.updateTable('adAccounts').set({ coveredFrom: null, coveredTo: null }).execute();

  const job = await syncByTool(app);
  const details: string[] = [];
  for (let now = await job(); now.status !== 'succeeded' && details.length < 10; now = await job()) {
    details.push(now.detail);
    await app.clock.advance(5 * MINUTE);
  }
  expect((await job()).status).toBe('succeeded');
  expect(new Set(details.map((detail) => /is at its Meta rate limit/.test(detail)))).toEqual(new Set([true]));
});
