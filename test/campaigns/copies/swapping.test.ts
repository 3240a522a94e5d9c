import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';
import { CREATIVE, creativeOf } from './support.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
});
afterAll(() => cleanup.run());

const LINK = 'https://shop.example.com/new?size=m';
const swap = (...rows: object[]) => app.agent.propose('changes_propose', { rows });
const undo = ({ actionId }: Json) => app.agent.propose('actions_undo', { actionId });
const creativeIdOf = async (adId: string) => (await app.meta.field(adId, 'creative')).id;

test('a new link shows only what changes and keeps the rest of the creative, and undo brings the old creative back', async () => {
  const ad = await app.ad('Top sellers |', app.accounts[1]);
  const [expected, oldId] = [await creativeOf(app, ad.entityId), await creativeIdOf(ad.entityId)];
  const { link_data: data } = expected.object_story_spec;
  const proposal = await swap({ ...ad, link: LINK });
  expect(proposal.preview.title).toMatch(/^Change ad "Top sellers/);
  expect(proposal.preview.rows[0]?.changes.filter(({ on }) => !on)).toEqual([
    { field: 'finalUrl', before: data.link, after: LINK },
    { field: 'enhancements', before: ['standard_enhancements', 'image_touchups'], after: ['image_touchups'] },
  ]);
  expect(proposal.preview.notes.join()).toContain('Removed: standard_enhancements');

  const done = await app.approve(proposal);
  expect(done).toMatchObject({ status: 'landed', undoAvailable: true });
  data.link = LINK;
  data.call_to_action.value.link = LINK;
  delete expected.degrees_of_freedom_spec.creative_features_spec.standard_enhancements;
  expect(await creativeOf(app, ad.entityId)).toEqual(expected);
  expect(await app.meta.field(ad.entityId, 'status')).toBe('ACTIVE');

  expect((await app.approve(undo(done))).status).toBe('landed');
  expect(await creativeIdOf(ad.entityId)).toBe(oldId);
  expect((await app.agent.status(done)).status).toBe('reverted');
});

test('a video gives way to an image on another site, through lost replies, with one new creative', async () => {
  const account = app.accounts[1] as App['account'];
  const ad = await app.ad('Trail test video', account);
  const { imageHash } = await app.meta.assets(account.externalId);
  const [before, domain] = [await creativeOf(app, ad.entityId), await app.meta.field(ad.entityId, 'conversion_domain')];
  const proposal = await swap({ ...ad, assetId: `image:${imageHash}`, link: 'https://example.org/x' });
  const writes = (await app.meta.writes()).length;
  await app.meta.inject({ kind: 'drop_reply', method: 'POST', times: 2 });

  const done = await app.approve(proposal);
  expect(done.status).toBe('landed');
  expect((await app.meta.writes()).slice(writes).map(({ type }) => type)).toEqual(['creative', 'ad']);
  expect(await creativeOf(app, ad.entityId)).toMatchObject({
    url_tags: before.url_tags,
    object_story_spec: {
      link_data: {
        image_hash: imageHash,
        link: 'https://example.org/x',
        name: before.object_story_spec.video_data.title,
      },
    },
  });
  expect(await app.meta.field(ad.entityId, 'conversion_domain')).toBe('example.org');

  expect((await app.approve(undo(done))).status).toBe('landed');
  expect(await creativeOf(app, ad.entityId)).toEqual(before);
  expect(await app.meta.field(ad.entityId, 'conversion_domain')).toBe(domain);
});

test("neither a swap nor its undo overwrites a colleague's creative", async () => {
  const [first, second] = [await app.ad('Backpacks'), await app.ad('Visitors')];
  const theirs = async (adId: string) => {
    const { id } = await app.meta.post(`${app.account.externalId}/adcreatives`, {
      ...(await creativeOf(app, adId)),
      url_tags: 'by=colleague',
    });
    await app.meta.post(adId, { creative: { creative_id: id } });
    return id;
  };
  const proposal = await swap({ ...first, link: LINK }, { ...second, link: LINK });
  const id = await theirs(first.entityId);
  const done = await app.approve(proposal);
  expect(done.preview.rows.map(({ state }) => state)).toEqual(['blocked', 'verified']);
  expect(await creativeIdOf(first.entityId)).toBe(id);

  await theirs(second.entityId);
  await expect(undo(done)).rejects.toThrow(/changed_since/);
});

test('another creative is swapped in only by a person, even where policy approves decreases by itself', async () => {
  const [ad, other] = [await app.ad('Readers'), await app.ad('Past customers')];
  const creativeId = await creativeIdOf(other.entityId);
  await app.setPolicy({ mode: 'automatic' });
  const proposal = await swap({ ...ad, creativeId });
  await app.setPolicy({ mode: 'ask' });
  expect(proposal.status).toBe('awaiting_approval');
  expect((await app.approve(proposal)).status).toBe('landed');
  expect(await creativeIdOf(ad.entityId)).toBe(creativeId);
});

test('a link is replaced in a carousel and in an ad with several ratios, and refused on an existing post', async () => {
  const account = app.accounts[1] as App['account'];
  const ads = await app.meta.list(`${account.externalId}/ads`, `creative{${CREATIVE}}`);
  const target = ({ id }: Json) => ({ accountId: account.id, entityType: 'ad', entityId: id, link: LINK });
  const carousel = ads.find(({ creative }) => creative.object_story_spec?.link_data?.child_attachments);
  await expect(swap(target(ads.find(({ creative }) => creative.object_story_id)))).rejects.toThrow(/existing post/);

  const { entityId: id } = await app.ad('Past customers', account);
  const [tall, square] = await app.meta.list(`${account.externalId}/adimages`, 'hash');
  const old = carousel.creative.object_story_spec.link_data.link;
  const rule = (name: string, customization_spec: object) => ({ customization_spec, image_label: { name } });
  const asset_feed_spec = {
    optimization_type: 'PLACEMENT',
    ad_formats: ['SINGLE_IMAGE'],
    images: Object.entries({ tall, square }).map(([name, { hash }]) => ({ hash, adlabels: [{ name }] })),
    bodies: [{ text: 'Text' }],
    link_urls: [{ website_url: old }],
    call_to_action_types: ['SHOP_NOW'],
    asset_customization_rules: [
      rule('tall', { publisher_platforms: ['instagram'] }),
      rule('square', { publisher_platforms: ['facebook'] }),
    ],
  };
  const { page_id } = carousel.creative.object_story_spec;
  await app.meta.post(id, { creative: { object_story_spec: { page_id }, asset_feed_spec } });

  const both = () => Promise.all([carousel.id, id].map((adId) => creativeOf(app, adId)));
  const expected = JSON.parse(JSON.stringify(await both()).replaceAll(`"${old}"`, `"${LINK}"`));
  expect((await app.approve(swap(target(carousel), target({ id })))).status).toBe('landed');
  expect(await both()).toEqual(expected);
});

test('every faulty row of a batch is named', async () => {
  const ad = await app.ad('Untested');
  const same = (await creativeOf(app, ad.entityId)).object_story_spec.link_data.link;
  await expect(swap({ ...ad, link: same })).rejects.toThrow(/already shows that/);
  await expect(swap({ ...ad, assetId: 'image:none' }, { ...ad, entityId: '1', link: LINK })).rejects.toThrow(
    /rows\[0\]: .* has no image:none.*rows\[1\]: .* has no ad 1/,
  );
  await expect(swap({ ...ad, link: 'javascript:alert(1)' })).rejects.toThrow(/link/);
  await expect(swap({ ...ad, link: LINK, status: 'ACTIVE' })).rejects.toThrow(/no other change/);
  await expect(swap({ ...(await app.campaign('Guides')), link: LINK })).rejects.toThrow(/go on an ad/);
});
