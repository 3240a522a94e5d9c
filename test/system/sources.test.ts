import { sql } from 'kysely';
import { expect, inject, test, vi } from 'vitest';
import { RECORD_SOURCES } from '../../src/providers/sources.js';
import { connectionsOf, PATIENTLY, settle, submitSetup, syncSources, tablesHolding } from '../sources/rig.js';
import { SCENARIOS } from '../sources/scenarios.js';
import { type App, startApp } from '../support/app.js';
import { launchCli } from '../support/cli.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';

const PROVIDERS = SCENARIOS.map(({ provider }) => provider);

const faultsLeft = async (app: App) => (await app.meta.state()).faults.length;

/** A worker in a process of its own, on the app's database and task queue. */
async function launchWorker({ deps, settings, ready, cleanup }: App) {
  const { rows } = await sql<{ name: string }>`select current_database() as name`.execute(deps.db);
  const { databaseUrl, temporalAddress } = inject('servers');
  return launchCli(['worker', `--data-dir=${settings.COUNTERSIGN_DATA_DIR}`], cleanup, {
    env: {
      DATABASE_URL: databaseUrl.replace('/postgres?', `/${rows[0]?.name}?`),
      TEMPORAL_ADDRESS: temporalAddress,
      TEMPORAL_TASK_QUEUE: settings.TEMPORAL_TASK_QUEUE,
      COUNTERSIGN_URL: ready.url,
    },
  });
}

async function expectWhole(app: App) {
  for (const { provider, check } of SCENARIOS) {
    const [connection] = await connectionsOf(app, provider);
    expect(connection, provider).toMatchObject({ status: 'connected', lastError: null, syncing: false });
    expect(
      connection.streams.filter(({ syncedAt }: Json) => !syncedAt),
      provider,
    ).toEqual([]);
    await check(app);
  }
}

async function killDuringFirstSync(app: App) {
  await app.stopWorker();
  for (const { provider, form, shorten, killAfter } of SCENARIOS) {
    expect((await submitSetup(app, { provider }, form)).html).toContain('Connected');
    await shorten(app);
    await app.meta.inject({ kind: 'slow_reply', path: `/${provider}/`, skip: killAfter, delayMs: 600_000 });
  }
  const worker = await launchWorker(app);
  await vi.waitUntil(async () => (await faultsLeft(app)) === 0, PATIENTLY);
  await worker.stop('SIGKILL');
  for (const provider of PROVIDERS) expect(await connectionsOf(app, provider)).toMatchObject([{ syncing: true }]);
  await app.runWorker();
  await settle(app);
  await expectWhole(app);
  for (const { checkResumed } of SCENARIOS) await checkResumed?.(app);
}

/** Throttling, lost replies, and short and empty pages. */
async function readChangesThroughFaults(app: App) {
  for (const { provider, change, shorten } of SCENARIOS) {
    await change(app, 1);
    await shorten(app);
    for (const kind of ['throttle', 'drop_reply', 'transient'] as const)
      await app.meta.inject({ kind, path: `/${provider}/`, skip: 1, delayMs: 2000 });
  }
  await syncSources(app, ...PROVIDERS);
  expect(await faultsLeft(app)).toBe(0);
  await expectWhole(app);
}

async function expireAndRenew(app: App) {
  for (const provider of PROVIDERS)
    await app.meta.inject({ kind: 'revoked_token', path: `/${provider}/`, times: 1000 });
  await syncSources(app, ...PROVIDERS);
  await app.meta.clearFaults();
  for (const { provider, form, change } of SCENARIOS) {
    const connections = await connectionsOf(app, provider);
    expect(connections, provider).toMatchObject([
      { status: 'failing', lastError: expect.stringContaining('integrations_update') },
    ]);
    await change(app, 2);
    expect((await submitSetup(app, { connectionId: connections[0].connectionId }, form)).html).toContain('Connected');
  }
  await settle(app);
  await expectWhole(app);
}

async function disconnectAndDelete(app: App, provider: string) {
  const [{ connectionId }] = await connectionsOf(app, provider);
  const ended = await app.agent.call('integrations_disconnect', { provider, connectionId });
  expect(ended).toMatchObject({ dataDeleted: false, message: expect.stringContaining('deleteData') });
  if (!ended.revokedAtProvider) expect(ended.message).toMatch(/not revoked\..*(API keys|myaccount\.google\.com)/);
  expect(await connectionsOf(app, provider)).toEqual([]);
  expect((await app.agent.call('integrations_status')).disconnectedWithData).toMatchObject([{ connectionId }]);
  expect((await tablesHolding(app, connectionId)).length).toBeGreaterThan(3);

  await app.agent.call('integrations_disconnect', { provider, connectionId, deleteData: true });
  expect((await tablesHolding(app, connectionId)).filter((table) => /^(source|store)/.test(table))).toEqual([]);
}

// The sources go through it side by side, so that they share one app, one kill and each wait.
test('every source stays whole through a SIGKILL, faults and an expired token, and is kept until it is deleted', async () => {
  expect(PROVIDERS).toEqual(RECORD_SOURCES.map(({ provider }) => provider));
  const app = await startApp({ backEnd: devServer, realTime: true });
  await killDuringFirstSync(app);
  await readChangesThroughFaults(app);
  await expireAndRenew(app);
  for (const provider of PROVIDERS) await disconnectAndDelete(app, provider);
}, 240_000);
