import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { wakeOverdue } from '../../src/services/sweep.js';
import { revokeGrant } from '../../src/store/access/credentials.js';
import { batchWorkflowId } from '../../src/workflows/names.js';
import { type App, startApp } from '../support/app.js';
import { FOLDERS, fileLink, folderLink } from '../support/drive.js';
import type { Json } from '../support/meta.js';
import { HERO, itemOf, LIFESTYLE, PATIENCE, type Rig, rigFor, variations } from './rig.js';

const cleanup = new Cleanup();
let app: App;
let rig: Rig;
beforeAll(async () => {
  app = await startApp({}, cleanup);
  rig = await rigFor(app);
}, 120_000);
afterAll(() => cleanup.run());

const namesAndStatuses = (list: Json[]) => list.map(({ name, status }) => `${name} ${status}`);
const statuses = ({ items }: Json) => items.map(({ status }: Json) => status);
const launch = async (items: object[], more?: object) => rig.approve(await rig.execute(await rig.draft(items, more)));
const ALONE = { grouping_enabled: false };

test('duplicate_adset makes one paused copy with paused ads, once, and only after approval', async () => {
  const overrides = {
    primary_texts: ['New text'],
    headlines: ['New headline'],
    website_url: 'https://shop.example.com/new',
    display_link: 'example.com/new',
  };
  const proposals = await rig.proposalCount();
  const writes = await app.meta.writes();
  const batch = await rig.draft([itemOf(HERO, overrides), itemOf(folderLink(FOLDERS.tidy))]);
  const [first, second] = await Promise.all([rig.execute(batch), rig.execute(batch)]);
  const executed = await rig.execute(batch);
  expect([first, second].map(({ actionId }) => actionId)).toContain(executed.actionId);
  expect(await rig.proposalCount()).toBe(proposals + 1);
  expect(await app.meta.writes()).toEqual(writes);
  await expect(rig.preview(batch)).rejects.toThrow('batch_not_operable');

  const done = await rig.approve(executed);
  expect(done).toMatchObject({
    status: 'landed',
    partitions: [{ status: 'landed', latest_attempt: { number: 1, proposal_id: executed.actionId } }],
  });
  const { adset_id } = done.partitions[0];
  const fields = 'campaign_id,daily_budget,targeting,promoted_object';
  const { id: _, ...source } = await app.meta.get(rig.source.source_adset_id, { fields });
  expect(await app.meta.get(adset_id, { fields: `${fields},name,status` })).toMatchObject({
    ...source,
    name: `Backpacks - Copy ${batch.batch_id.slice(-6)}`,
    status: 'PAUSED',
  });
  const ads = await rig.adsIn(adset_id);
  expect(namesAndStatuses(ads)).toEqual(['Hero PAUSED', 'Lifestyle PAUSED', 'Unboxing PAUSED']);
  expect(done.items).toMatchObject(
    ads.map(({ id }) => ({ ad_id: id, status: 'landed', proposal_ids: [executed.actionId] })),
  );
  for (const text of Object.values(overrides).flat()) expect(JSON.stringify(ads[0].creative)).toContain(text);
  expect(ads[0].creative.asset_feed_spec.images).toHaveLength(3);
  const { creative } = await app.meta.get(rig.source.source_ad_id, { fields: 'creative{url_tags,object_story_spec}' });
  expect(ads[1].creative.url_tags).toBe(creative.url_tags);
  expect(JSON.stringify(ads[1].creative)).toContain(creative.object_story_spec.link_data.message);

  expect(await rig.execute(batch, { retry: true })).toMatchObject({ status: 'landed', actionId: executed.actionId });
  const run = app.temporal.workflow.getHandle(batchWorkflowId(batch.batch_id));
  await app.deps.runs.wakeBatch({ id: batch.batch_id, workspaceId: app.workspace.id, accountId: app.account.id });
  expect(await run.result()).toBe('landed');
});

test.for([
  [{ mode: 'duplicate_adset_per_media' }, [['Offer'], ['Offer'], ['Offer'], ['Testimonial']]],
  [{ folder_to_adset: true }, [['Offer'], ['Offer'], ['Offer', 'Testimonial']]],
] as const)('%o makes an ad set for each partition', async ([settings, expected]) => {
  const { partitions } = await launch([itemOf(folderLink(FOLDERS.nested))], settings);
  const made = await Promise.all(partitions.map(({ adset_id }: Json) => rig.adsIn(adset_id)));
  expect(made.map(namesAndStatuses)).toEqual(expected.map((names) => names.map((name) => `${name} PAUSED`)));
  for (const { adset_id, name } of partitions)
    expect(await app.meta.get(adset_id, { fields: 'name,status' })).toMatchObject({ name, status: 'PAUSED' });
  expect(new Set(partitions.map(({ name }: Json) => name)).size).toBe(expected.length);
});

test('a workspace connection adds paused ads to a running ad set', async () => {
  const source = await rig.sourceIn('Visitors');
  const before = await rig.adsIn(source.source_adset_id);
  const input = { accountId: app.account.id, ...source, mode: 'add_to_adset', items: [itemOf(LIFESTYLE)] };
  const { batch_id } = await app.agent.call('launcher_draft_batch', input);
  expect((await app.agent.call('launcher_preview_batch', { batch_id })).status).toBe('previewed');
  const executed = await app.agent.call('launcher_execute_batch', { batch_id, reason: 'Autumn' });
  expect((await app.agent.status(executed)).preview.reason).toBe('Autumn');
  await rig.approve(executed);
  expect(await app.agent.call('launcher_batch_status', { batch_id })).toMatchObject({
    status: 'landed',
    partitions: [],
  });
  expect(namesAndStatuses(await rig.adsIn(source.source_adset_id)).sort()).toEqual(
    [...namesAndStatuses(before), 'Lifestyle PAUSED'].sort(),
  );
});

test('a bad file fails alone at its own stage, and a retry adds it to the same ad set', async () => {
  const files = [{ name: 'Good {one}.png' }, { name: 'Gone.png' }, { name: 'Noise.png', corrupt: true }];
  const { id, fileIds } = await app.drive.addFolder('Mixed', files);
  const [, gone = '', noise = ''] = fileIds;
  const sync = () => rig.sync(id);
  await sync();
  const batch = await rig.draft(
    fileIds.map((fileId) => itemOf(fileLink(fileId))),
    ALONE,
  );
  await app.drive.change(gone, { trashed: true });
  await sync();
  const done = await rig.approve(await rig.execute(batch));
  expect(done).toMatchObject({
    status: 'partial',
    items: [
      { status: 'landed' },
      { status: 'failed', failure: { stage: 'planning' } },
      { status: 'failed', failure: { stage: 'execution' } },
    ],
  });
  expect((await rig.execute(batch)).actionId).toBe(done.actionId);

  await app.drive.change(gone, { trashed: false });
  await app.drive.change(noise, { corrupt: false });
  await sync();
  const again = await rig.approve(await rig.execute(batch, { retry: true }));
  expect(again).toMatchObject({
    status: 'landed',
    partitions: [{ adset_id: done.partitions[0].adset_id, latest_attempt: { number: 2 } }],
  });
  expect(namesAndStatuses(await rig.adsIn(done.partitions[0].adset_id))).toEqual([
    'Gone PAUSED',
    'Good {one} PAUSED',
    'Noise PAUSED',
  ]);
});

test('two batches that are executed at once do not both propose the ad that they share', async () => {
  const [a, b, c] = variations(3, 'Shared') as [object, object, object];
  const batches = [await rig.draft([a, b], ALONE), await rig.draft([b, c], ALONE)];
  await Promise.all(batches.map((batch) => rig.execute(batch)));
  const all = await Promise.all(batches.map((batch) => rig.status(batch)));
  expect(all.flatMap(statuses).sort()).toEqual([
    'awaiting_approval',
    'awaiting_approval',
    'awaiting_approval',
    'skipped',
  ]);
});

test('each sub-batch is a proposal of its own, and an ad set is split at 50 ads', async () => {
  const setTier = (tier: string) => app.deps.db.updateTable('platformQuotas').set({ tier }).execute();
  await setTier('limited');
  const batch = await rig.draft(variations(51, 'Split'), ALONE);
  await setTier('full');
  await rig.execute(batch);
  await expect.poll(async () => (await rig.status(batch)).status, PATIENCE).toBe('awaiting_approval');
  const [first, second] = (await rig.status(batch)).sub_batches;
  await app.decide(first.proposal, { decision: 'decline' });
  await app.decide(second.proposal);
  const done = await rig.settled(batch);
  expect(done).toMatchObject({
    status: 'partial',
    items_by_status: { declined: 50, landed: 1 },
    sub_batches: [{ status: 'declined' }, { status: 'landed' }],
  });
  expect(done.items[0].failure).toMatchObject({ stage: 'approval', code: 'declined' });
  expect((await rig.status(batch, { after: '50' })).partitions).toMatchObject([
    { name: `Backpacks - Copy ${batch.batch_id.slice(-6)} (2)`, status: 'landed' },
  ]);
});

test('a batch follows a proposal that expired and was prepared again on its page', async () => {
  const executed = await rig.execute(await rig.draft(variations(1, 'Late'), ALONE));
  await app.clock.advance(31 * MINUTE);
  expect((await rig.execute(executed)).status).toBe('expired');
  await (await app.signIn()).submit(`${executed.approvalUrl}/prepare-again`);
  const done = await rig.approve(await rig.status(executed));
  expect(done).toMatchObject({ status: 'landed', items: [{ proposal_ids: [executed.actionId, done.actionId] }] });
});

test('preparing again passes the gate, and repeats nothing that a retry or another batch has proposed', async () => {
  const [kept, grown, retried] = variations(3, 'Lapsed') as [object, object, object];
  const lapsed: Json[] = [];
  for (const item of [kept, grown, retried]) lapsed.push(await rig.execute(await rig.draft([item], ALONE)));
  await app.clock.advance(31 * MINUTE);
  await rig.execute(await rig.draft([grown, itemOf(LIFESTYLE, { headlines: ['Added row'] })], ALONE));
  await rig.execute(lapsed[2], { retry: true });
  const before = await rig.proposalCount();
  const browser = await app.signIn();
  async function refused({ approvalUrl, actionId }: Json, why: string) {
    expect((await browser.submit(`${approvalUrl}/prepare-again`)).status).toBe(409);
    await expect(app.agent.call('campaigns_publish_draft', { draftId: actionId })).rejects.toThrow(why);
  }
  await refused(lapsed[1], 'Another batch has');
  await refused(lapsed[2], 'executed again since');

  const setSignal = async (status: 'active' | 'paused') =>
    void (await app.deps.db.updateTable('signals').set({ status }).execute());
  onTestFinished(() => setSignal('active'));
  await setSignal('paused');
  await refused(lapsed[0], 'no longer passes the gate. The Signal is paused');
  expect(await rig.proposalCount()).toBe(before);

  await setSignal('active');
  await browser.submit(`${lapsed[0].approvalUrl}/prepare-again`);
  expect((await rig.status(lapsed[0])).status).toBe('awaiting_approval');
});

/** Meta throttles the planner's reads, so the call returns before there is a proposal. */
async function heldUp(holder: Rig, words: string): Promise<Json> {
  const batch = await holder.draft(variations(1, words), ALONE);
  await app.meta.inject({ kind: 'throttle', method: 'GET' });
  expect(await holder.execute(batch)).toMatchObject({
    status: 'proposing',
    sub_batches: [{ waiting_for: { code: 'platform_throttled' }, proposal: null }],
  });
  await app.clock.idle();
  return batch;
}

test('the sweep restarts a terminated workflow, which proposes once Meta has room', async () => {
  const before = await rig.proposalCount();
  const batch = await heldUp(rig, 'Throttled');
  await app.temporal.workflow.getHandle(batchWorkflowId(batch.batch_id)).terminate();
  await app.clock.advance(HOUR);
  await wakeOverdue(app.deps);
  await expect.poll(async () => (await rig.status(batch)).status, PATIENCE).toBe('awaiting_approval');
  expect((await rig.approve(await rig.status(batch))).status).toBe('landed');
  expect(await rig.proposalCount()).toBe(before + 1);
});

test('a token that is revoked while its batch waits proposes nothing', async () => {
  const other = await rigFor(app);
  const batch = await heldUp(other, 'Revoked');
  await revokeGrant(app.deps.db, 'credentials', other.token.id, app.clock.now());
  await app.clock.advance(HOUR);
  expect(await rig.settled(batch)).toMatchObject({
    status: 'failed',
    items: [{ failure: { code: 'credential_revoked' }, proposal_ids: [] }],
  });
});
