import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { updateAccounts } from '../../src/store/access/accounts.js';
import { updateWorkspace } from '../../src/store/access/workspaces.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { HERO, itemOf, objections, PATIENCE, type Rig, rigFor, variations } from './rig.js';

const cleanup = new Cleanup();
let app: App;
let rig: Rig;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  rig = await rigFor(app);
}, 120_000);
afterAll(() => cleanup.run());

const gateOf = async (items = [itemOf(HERO)], more: object = {}) =>
  objections(await rig.preview(await rig.draft(items, more)));

test("the sandbox's first account passes all five checks, without a call to Meta", async () => {
  const batch = await rig.draft([itemOf(HERO, { website_url: 'https://www.example.com/sale' })]);
  const { requests } = await app.meta.state();
  const previewed = await rig.preview(batch);
  expect(previewed).toMatchObject({ status: 'previewed', batch_status: 'previewed', previews: [] });
  expect(previewed.gate.checks).toEqual(
    [
      'source_relationships',
      'tracking_verification',
      'tracked_domain_coverage',
      'ledger_health',
      'actions_readiness',
    ].map((name) => ({ name, status: 'passed', reasons: [] })),
  );
  expect(await rig.status(batch)).toMatchObject({ status: 'previewed', gate: previewed.gate });
  expect((await app.meta.state()).requests).toBe(requests);
  expect(await rig.proposalCount()).toBe(0);
});

test('sources must be live, related, of this account, and have room', async () => {
  const { source_ad_id } = await rig.sourceIn('Jackets');
  expect(await gateOf(undefined, { source_ad_id })).toEqual({ source_relationships: ['source_ad_not_in_adset'] });
  expect(await gateOf(undefined, (await rigFor(app, app.accounts[1])).source)).toEqual({
    source_relationships: ['source_adset_not_found', 'source_ad_not_found'],
  });
  const broad = await rig.sourceIn('Broad 25-54');
  const [archived] = await app.meta.list(`${broad.source_adset_id}/ads`, 'id', { effective_status: ['ARCHIVED'] });
  expect(await gateOf(undefined, { ...broad, source_ad_id: archived.id })).toEqual({
    source_relationships: ['source_ad_unavailable'],
  });
  expect(await gateOf(variations(48, 'Fits'), { mode: 'add_to_adset' })).toEqual({});
  expect(await gateOf(variations(49, 'Full'), { mode: 'add_to_adset' })).toEqual({
    source_relationships: ['ad_set_full'],
  });
});

test('ads must lead to a tracked site, and an ad set must optimise on the tracked pixel', async () => {
  expect(await gateOf([itemOf(HERO, { website_url: 'https://example.com.example.net/' })])).toEqual({
    tracked_domain_coverage: ['domain_not_tracked'],
  });
  const other = await rigFor(app, app.accounts[1]);
  const missing = ['signal_missing'];
  expect(objections(await other.preview(await other.draft([itemOf(HERO)])))).toEqual({
    ...{ tracking_verification: missing, tracked_domain_coverage: missing, ledger_health: missing },
  });

  const { pixelId } = await app.meta.assets(app.account.externalId);
  const useDataset = async (datasetId: string) =>
    void (await app.deps.db.updateTable('signals').set({ datasetId }).execute());
  onTestFinished(() => useDataset(pixelId));
  await useDataset('404404404');
  expect(await gateOf()).toEqual({ tracking_verification: ['pixel_not_tracked'] });
});

test('execution judges the gate again, whatever the preview said', async () => {
  const batch = await rig.draft(variations(1, 'Again'));
  expect((await rig.preview(batch)).status).toBe('previewed');
  const { db } = app.deps;
  await updateAccounts(db, [app.account.id], { frozenAt: app.clock.now() });
  await updateWorkspace(db, app.workspace.id, { plan: 'preview' });
  await db.updateTable('signals').set({ status: 'paused' }).execute();
  const executed = await rig.execute(batch);
  expect(executed.status).toBe('gated');
  expect(objections(executed)).toEqual({
    tracking_verification: ['signal_paused'],
    ledger_health: ['signal_paused'],
    actions_readiness: ['plan_inactive', 'frozen'],
  });
  expect(await rig.proposalCount()).toBe(0);

  await updateAccounts(db, [app.account.id], { frozenAt: null });
  await updateWorkspace(db, app.workspace.id, { plan: 'active' });
  await db.updateTable('signals').set({ status: 'active' }).execute();
  expect((await rig.preview(batch)).status).toBe('previewed');
});

test('in suggest-only mode execution is closed, and changes nothing', async () => {
  const batch = await rig.draft(variations(1, 'Suggested'));
  await app.setPolicy({ mode: 'suggest' });
  onTestFinished(async () => void (await app.setPolicy({ mode: 'ask' })));
  await expect(rig.execute(batch)).rejects.toThrow('not_executable_in_phase_b1');
  await expect(rig.execute({ batch_id: '0'.repeat(26) })).rejects.toThrow('batch_not_found');
  expect(await rig.status(batch)).toMatchObject({ status: 'draft', gate: { status: 'not_evaluated' } });
  expect((await rig.preview(batch)).status).toBe('previewed');
});

test('of two verdicts on one state of a batch, only the first is kept', async () => {
  const batch = await rig.draft(variations(1, 'Race'));
  const { db } = app.deps;
  const waiting = async () =>
    (
      await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`.execute(
        db,
      )
    ).rows.length;
  let calls: Promise<Json>[] = [];
  await db.transaction().execute(async (transaction) => {
    await transaction.selectFrom('launcherBatches').select('id').where('id', '=', batch.batch_id).forUpdate().execute();
    calls = [1, 2].map(() => rig.token.raw('launcher_preview_batch', { batch_id: batch.batch_id }));
    await expect.poll(waiting, PATIENCE).toBe(2);
  });
  expect((await Promise.all(calls)).map(({ error, batch_status }) => error?.code ?? batch_status).sort()).toEqual([
    'gate_receipt_raced',
    'previewed',
  ]);
});

test('a member who is limited to other accounts cannot tell that a batch exists', async () => {
  const { batch_id } = await rig.draft([itemOf(HERO)]);
  const { agent } = await app.addMember('admin', { accountIds: [app.accounts[1]?.id ?? ''] });
  for (const tool of ['launcher_batch_status', 'launcher_preview_batch', 'launcher_execute_batch'])
    await expect(agent.call(tool, { batch_id })).rejects.toThrow('batch_not_found');
});

test('a Signal that has fallen silent closes the gate, except in the sandbox, and one that never heard needs verifying', async () => {
  // Its own, since it leaves the clock moved and the events gone.
  const app = await startApp();
  const rig = await rigFor(app);
  const { db } = app.deps;
  const batch = await rig.draft(variations(1, 'Silent'));
  await app.stopWorker();
  app.clock.advanceWithoutTimers(2 * DAY);
  expect(objections(await rig.preview(batch))).toEqual({});
  await updateWorkspace(db, app.workspace.id, { kind: 'live' });
  expect(objections(await rig.preview(batch))).toEqual({ ledger_health: ['events_stopped'] });

  await db.deleteFrom('eventCounts').execute();
  expect(objections(await rig.preview(batch))).toEqual({ tracking_verification: ['ingestion_unverified'] });
  await rig.token.call('verify_signal_ingestion');
  expect(objections(await rig.preview(batch))).toEqual({});
});
