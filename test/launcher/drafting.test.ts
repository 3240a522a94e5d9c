import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { createWorkspace } from '../../src/services/access/people.js';
import { connectProvider } from '../../src/services/integrations/connect.js';
import { getWorkspace } from '../../src/store/access/workspaces.js';
import { type App, startApp } from '../support/app.js';
import { FOLDERS, fileLink, folderLink } from '../support/drive.js';
import type { Json } from '../support/meta.js';
import { HERO, itemOf, LIFESTYLE, type Rig, rigFor, tidy, variations } from './rig.js';

const cleanup = new Cleanup();
let app: App;
let rig: Rig;
beforeAll(async () => {
  app = await startApp({}, cleanup);
  rig = await rigFor(app);
}, 120_000);
afterAll(() => cleanup.run());

const names = (list: Json[]) => list.map(({ name }) => name);
const rejections = ({ rejected }: Json) => rejected.map(({ index, code }: Json) => [index, code]);
const setTier = (tier: string) => app.deps.db.updateTable('platformQuotas').set({ tier }).execute();

test('a draft has a ULID, frozen limits and no verdict, and a file brings its other ratios', async () => {
  const batch = await rig.draft([
    itemOf(LIFESTYLE, { headlines: ['Hello'] }),
    itemOf(HERO),
    itemOf(tidy('lifestyle-9x16-jpg')),
  ]);
  expect(batch).toMatchObject({
    batch_id: expect.stringMatching(/^[0-7][\dA-HJKMNP-TV-Z]{25}$/),
    ...{ status: 'draft', tier: 'full', limits: { items: 500, media: 1500 }, item_count: 2, media_count: 6 },
    ...{ gate: { status: 'not_evaluated' }, provenance: null, rejected: [], duplicate: false },
    scope: { account_id: app.account.id, workspace_id: app.workspace.id },
    items: [
      { name: 'Lifestyle', index: 0, merged: [{ index: 2 }], overridden: ['headlines'] },
      { name: 'Hero', media: [{ ratio: '1:1' }, { ratio: '4:5' }, { ratio: '9:16' }] },
    ],
    partitions: [{ name: `Backpacks - Copy ${batch.batch_id.slice(-6)}`, item_count: 2 }],
  });
  const time = [...batch.batch_id.slice(0, 10)].reduce(
    (total, digit) => total * 32 + '0123456789ABCDEFGHJKMNPQRSTVWXYZ'.indexOf(digit),
    0,
  );
  expect(time).toBe(Date.parse(batch.created_at));
  expect((await rig.status({ batch_id: batch.batch_id.toLowerCase() })).items).toEqual(batch.items);
  expect(await app.meta.writes()).toEqual([]);
});

test('the same draft is the same batch, even when both arrive at once', async () => {
  const both = await Promise.all([rig.draft(variations(2, 'Twice')), rig.draft(variations(2, 'Twice'))]);
  expect(both[0].batch_id).toBe(both[1].batch_id);
  expect(both.map(({ duplicate }) => duplicate).sort()).toEqual([false, true]);
});

test('without grouping each file is an ad', async () => {
  const batch = await rig.draft([itemOf(HERO), itemOf(tidy('hero-4x5-png'))], { grouping_enabled: false });
  expect(names(batch.items)).toEqual(['Hero_1x1', 'Hero_4x5']);
  expect(batch.media_count).toBe(2);
});

test('folders and media decide the partitions', async () => {
  const items = [itemOf(folderLink(FOLDERS.nested))];
  const sizes = async (more: object) =>
    (await rig.draft(items, more)).partitions.map(({ item_count }: Json) => item_count);
  expect(await sizes({})).toEqual([4]);
  expect(await sizes({ folder_to_adset: true })).toEqual([1, 1, 2]);
  expect(await sizes({ mode: 'duplicate_adset_per_media' })).toEqual([1, 1, 1, 1]);
  expect(await sizes({ mode: 'add_to_adset' })).toEqual([]);
  await expect(sizes({ mode: 'add_to_adset', folder_to_adset: true })).rejects.toThrow(
    'invalid_arguments: folder_to_adset',
  );
  expect(names((await rig.draft([itemOf(folderLink('sandbox-nested-us'))])).items)).toEqual(['Offer', 'Testimonial']);
});

test('faulty overrides reject only their own item', async () => {
  const batch = await rig.draft([
    { drive_link: HERO, overrides: { v: 2 } },
    { drive_link: HERO, overrides: 'Buy now' },
    itemOf(HERO, { headline: 'Singular' }),
    itemOf(HERO, { website_url: 'javascript:alert(1)' }),
    itemOf(HERO, { primary_texts: [' '] }),
    itemOf(HERO, { descriptions: [...'abcdef'] }),
    itemOf(HERO, { descriptions: [...'abcde'] }),
  ]);
  expect(rejections(batch)).toEqual([
    ...[0, 1, 2, 3, 4].map((index) => [index, 'overrides_invalid']),
    [5, 'overrides_limit_exceeded'],
  ]);
  expect(batch.rejected[3].message).toContain('overrides.website_url');
  expect(batch.items).toMatchObject([{ index: 6 }]);
});

test("an unknown, failed, stale or removed file is unresolved, and so is another workspace's", async () => {
  const files = [{ name: 'Stale.png' }, { name: 'Removed.png' }, { name: 'Failed.mp4', noMetadata: true }];
  const { id, fileIds } = await app.drive.addFolder('Unusable', files);
  await rig.sync(id);
  await app.drive.remove(fileIds[1] ?? '');
  await rig.sync(id);
  await app.deps.db.updateTable('driveAssets').set({ state: 'stale' }).where('name', '=', 'Stale.png').execute();
  const [unsynced = ''] = await app.drive.add({ name: 'Unsynced.png' });
  const batch = await rig.draft([...[...fileIds, unsynced].map(fileLink), 'hero.png'].map((link) => itemOf(link)));
  expect(batch).toMatchObject({ item_count: 0, rejected_by_code: { drive_asset_unresolved: 5 } });
  for (const call of [rig.preview, rig.execute]) await expect(call(batch)).rejects.toThrow('batch_not_operable');

  const elsewhere = await createWorkspace(app.deps, app.auth, 'Elsewhere', 'elsewhere@example.com');
  const workspace = await getWorkspace(app.deps.db, elsewhere.id);
  const access = { secret: { accessToken: 'sandbox' }, baseUrl: null };
  const { accounts } = await connectProvider(app.deps, { workspace, platform: 'meta', access });
  const foreign = await (await rigFor(app, accounts[0] as App['account'])).draft([itemOf(HERO)]);
  expect(foreign.rejected).toEqual([{ ...batch.rejected[3], index: 0 }]);
});

test('500 ads make ten ad sets in two sub-batches, in pages that a client can read', async () => {
  const batch = await rig.draft(variations(501, 'Many'));
  expect(batch).toMatchObject({
    item_count: 500,
    partition_count: 10,
    sub_batches: [{ item_count: 250 }, { item_count: 250 }],
  });
  expect(rejections(batch)).toEqual([[500, 'batch_limit_exceeded']]);
  const positions = [];
  for (let after: string | undefined = '0'; after; ) {
    const { body, items, nextCursor } = await rig.token.raw('launcher_batch_status', {
      batch_id: batch.batch_id,
      after,
    });
    expect(JSON.stringify(body).length).toBeLessThan(40_000);
    positions.push(...items.map(({ position }: Json) => position));
    after = nextCursor;
  }
  expect(positions).toEqual(Array.from({ length: 500 }, (_, index) => index + 1));
});

test('a batch keeps the limits of the tier that it was drafted at, which bound its files too', async () => {
  const sizes = [
    [1080, 1080],
    [1080, 1350],
    [1080, 1920],
    [1920, 1080],
  ];
  const files = Array.from({ length: 76 }, (_, ad) =>
    sizes.map(([width, height]) => ({ name: `Ad ${ad + 1} ${width}x${height}.png`, width, height, sizeBytes: 1000 })),
  );
  const { id } = await app.drive.addFolder(
    'Wide',
    files.flat().map((file) => ({ ...file, name: file.name.replace('png', 'mp4') })),
  );
  await rig.sync(id);
  await setTier('limited');
  const batch = await rig.draft([itemOf(folderLink(id))]);
  await setTier('full');
  expect(await rig.status(batch)).toMatchObject({
    ...{ tier: 'limited', limits: { items: 100, media: 300 }, item_count: 75, media_count: 300 },
    sub_batches: [{ item_count: 50 }, { item_count: 25 }],
    rejected: [{ code: 'media_limit_exceeded', message: expect.stringContaining('"Ad 76"') }],
  });
});

test('malformed arguments are refused by name', async () => {
  await expect(rig.draft([])).rejects.toThrow(/invalid_arguments.*items/);
  await expect(rig.draft([itemOf(HERO)], { source_ad_id: 'ad' })).rejects.toThrow(/invalid_arguments.*source_ad_id/);
  await expect(rig.status({ batch_id: 'short' })).rejects.toThrow(/invalid_arguments.*batch_id/);
});
