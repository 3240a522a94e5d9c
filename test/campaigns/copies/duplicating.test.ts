import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { editStandard } from '../../../src/services/reporting/edit-standard.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';
import { createdBy, creativeOf, statusesOf, treeOf } from './support.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 } }, cleanup);
});
afterAll(() => cleanup.run());

const germany = () =>
  app.accounts.find(({ currency, platform }) => platform === 'meta' && currency === 'EUR') as App['account'];
const duplicate = ({ accountId, entityId }: Json, more = {}) =>
  app.agent.propose('campaigns_duplicate_to_draft', { accountId, entityId, ...more });
const findings = async (accountId: string): Promise<Json[]> =>
  (await app.agent.call('findings_review', { accountIds: [accountId], limit: 50 })).findings;
const applyFixes = (found: Json[]) =>
  app.agent.propose('findings_apply_to_draft', { findingIds: found.map(({ id }) => id) });

test('a duplicate has every setting that its source has now, and all of it is paused', async () => {
  const source = await app.campaign('Bestsellers');
  const { entityId: jackets } = await app.adSet('Jackets');
  // Made after the last sync, and of kinds that Countersign has no field for.
  await app.meta.post(jackets, {
    attribution_spec: [{ event_type: 'CLICK_THROUGH', window_days: 1 }],
    targeting: { ...(await app.meta.field(jackets, 'targeting')), genders: [2], device_platforms: ['mobile'] },
  });
  const writes = (await app.meta.writes()).length;
  const proposal = await duplicate(source);
  expect(await app.meta.writes()).toHaveLength(writes);
  expect(proposal.preview.notes.join()).toContain('Paused in the source as well');

  const done = await app.approve(proposal);
  expect(done.status).toBe('landed');
  const [copy = ''] = createdBy(done, 'campaign');
  expect(await app.meta.field(copy, 'name')).toBe('Bestsellers - Copy');
  const expected = await treeOf(app, source.entityId);
  // Without it, Meta would widen the copy's devices.
  const { targeting } = expected.adSets.find((adSet: Json) => adSet.targeting.device_platforms);
  targeting.targeting_automation.individual_setting = { device: 0 };
  expect(await treeOf(app, copy)).toEqual(expected);
  const made = ['campaign', 'ad_group', 'ad'].flatMap((type) => createdBy(done, type));
  expect(await statusesOf(app, made)).toEqual(Array(7).fill('PAUSED'));
});

test('what a copy cannot keep is named before approval, and nothing else is lost', async () => {
  const source = await app.campaign('Top sellers', germany());
  const proposal = await duplicate(source);
  expect(proposal.preview.notes.join()).toMatch(/"Top sellers \| angle.*Removed: standard_enhancements/);

  const [copy = ''] = createdBy(await app.approve(proposal), 'campaign');
  const expected = await treeOf(app, source.entityId);
  const { creative } = expected.adSets[0].ads.find((ad: Json) => ad.creative.degrees_of_freedom_spec);
  expect(creative).toMatchObject({
    url_tags: expect.stringContaining('utm_'),
    object_story_spec: { instagram_user_id: expect.any(String) },
  });
  delete creative.degrees_of_freedom_spec.creative_features_spec.standard_enhancements;
  expect(await treeOf(app, copy)).toEqual(expected);
});

test('an archived ad is named and left out, and a lifetime budget keeps its end', async () => {
  const { preview } = await duplicate(await app.campaign('Prospecting'));
  expect(preview.notes.join()).toContain('Not copied: it is archived.');
  expect(preview.rows.filter(({ entityType }) => entityType === 'ad')).toHaveLength(4);

  const seasonal = await app.campaign('Seasonal sale');
  const done = await app.approve(duplicate(seasonal));
  const [copy = ''] = createdBy(done, 'campaign');
  expect(done.status).toBe('landed');
  expect(await treeOf(app, copy)).toEqual(await treeOf(app, seasonal.entityId));
  expect(await app.meta.field(copy, 'stop_time')).toBe(await app.meta.field(seasonal.entityId, 'stop_time'));
});

test('variants take the place of one ad, and differ from it in their texts alone', async () => {
  const source = await app.campaign('Retargeting');
  const [replaced, kept] = await app.meta.list(`${source.entityId}/ads`, 'name');
  const variants = [
    { headline: 'One' },
    { headline: 'Two', name: 'Second {try}' },
    { primaryText: 'Three', callToAction: 'Sign up' },
  ];
  const done = await app.approve(duplicate(source, { sourceAdId: replaced.id, variants }));
  expect(done.status).toBe('landed');

  const original = await creativeOf(app, replaced.id);
  const story = original.object_story_spec;
  const showing = (data: object) => ({
    ...original,
    object_story_spec: { ...story, link_data: { ...story.link_data, ...data } },
  });
  const { ads } = (await treeOf(app, createdBy(done, 'campaign')[0] ?? '')).adSets[0];
  expect(Object.fromEntries(ads.map((ad: Json) => [ad.name, ad.creative]))).toEqual({
    [kept.name]: await creativeOf(app, kept.id),
    [`${replaced.name} - Variant 1`]: showing({ name: 'One' }),
    'Second {try}': showing({ name: 'Two' }),
    [`${replaced.name} - Variant 3`]: showing({
      message: 'Three',
      call_to_action: { ...story.link_data.call_to_action, type: 'SIGN_UP' },
    }),
  });
});

test('a duplicate that cannot be made is refused by field', async () => {
  const source = await app.campaign('Retargeting');
  const [{ id: sourceAdId }] = await app.meta.list(`${source.entityId}/ads`, 'name');
  const variants = [{ headline: 'a' }, { headline: 'b' }, { headline: 'c' }];
  const google = app.accounts.find(({ platform }) => platform === 'google_ads');
  const refusals: [Json, object, RegExp][] = [
    [source, { variants }, /sourceAdId: say which ad/],
    [source, { sourceAdId }, /variants: give 3 to 5/],
    [source, { sourceAdId: '1', variants }, /sourceAdId: .* has no ad 1 /],
    [
      source,
      { sourceAdId, variants: [...variants, { headline: 'a' }] },
      /variants\[3\]: it reads the same as variants\[0\]/,
    ],
    [await app.adSet('Jackets'), {}, /entity_not_found: entityId/],
    [{ ...source, accountId: germany().id }, {}, /entity_not_found/],
    [{ ...source, accountId: google?.id }, {}, /^entity_not_found: entityId/],
  ];
  for (const [target, more, message] of refusals) await expect(duplicate(target, more)).rejects.toThrow(message);
});

test('missing tags are fixed in a paused copy, with before and after, and the live campaign is left alone', async () => {
  const source = await app.campaign('Partner promo', germany());
  const before = await treeOf(app, source.entityId);
  const found = (await findings(germany().id)).filter(({ rule }) => rule === 'missing_utm_tags');
  const { urlTags } = found[0].fix.edits[0].set;
  const proposal = await applyFixes(found);
  expect(proposal.preview.notes.join()).toContain(`URL tags before: none. After: ${urlTags}.`);

  const done = await app.approve(proposal);
  const [copy = ''] = createdBy(done, 'campaign');
  expect(await treeOf(app, source.entityId)).toEqual(before);
  const fixedNames = found[0].evidence.map(({ name }: Json) => name);
  for (const ad of before.adSets.flatMap(({ ads }: Json) => ads))
    if (fixedNames.includes(ad.name)) ad.creative.url_tags = urlTags;
  expect(await treeOf(app, copy)).toEqual(before);
  expect(await statusesOf(app, [copy, source.entityId])).toEqual(['PAUSED', 'ACTIVE']);
});

test('fixes of placements, enhancements and a link meet in one copy, unless the source has moved on', async () => {
  const source = await app.campaign('Newsletter');
  const [{ id: adSetId, targeting }] = await app.meta.list(`${source.entityId}/adsets`, 'targeting');
  const [{ id: adId }] = await app.meta.list(`${adSetId}/ads`, 'id');
  const original = await creativeOf(app, adId);
  const story = (link: string) => ({
    ...original.object_story_spec,
    link_data: { ...original.object_story_spec.link_data, link, call_to_action: { type: 'SIGN_UP', value: { link } } },
  });
  const features = (enroll_status: string) => ({
    creative_features_spec: { text_generation: { enroll_status }, image_touchups: { enroll_status: 'OPT_IN' } },
  });
  const show = (link: string) =>
    app.meta.post(adId, {
      creative: { ...original, object_story_spec: story(link), degrees_of_freedom_spec: features('OPT_IN') },
    });
  await show('http://shop.example.com/news');
  await editStandard(app.deps, { workspaceId: app.workspace.id, values: { placements: 'feeds' }, actor: 'operator' });
  await app.sync();
  const all = await findings(app.account.id);
  const found = all.filter(({ campaignId, fix }) => campaignId === source.entityId && fix?.edits);
  expect(found.map(({ fix }) => fix.kind).sort()).toEqual(['enhancements', 'placements', 'tracking']);

  const done = await app.approve(applyFixes(found));
  expect(done.status).toBe('landed');
  const [adSet] = (await treeOf(app, createdBy(done, 'campaign')[0] ?? '')).adSets;
  const feeds = {
    publisher_platforms: ['facebook', 'instagram'],
    facebook_positions: ['feed'],
    instagram_positions: ['stream'],
  };
  expect(adSet.targeting).toEqual({ ...targeting, ...feeds });
  expect(adSet.ads[0].creative).toEqual({
    ...original,
    object_story_spec: story('https://shop.example.com/news'),
    degrees_of_freedom_spec: features('OPT_OUT'),
  });

  await show('http://shop.example.com/newer');
  await expect(applyFixes(found)).rejects.toThrow(/stale_finding/);
  const elsewhere = await findings(germany().id);
  await expect(applyFixes([found[0], elsewhere.find(({ fix }) => fix?.edits)])).rejects.toThrow(/several_accounts/);
  await expect(applyFixes([elsewhere.find(({ fix }) => fix?.kind === 'pause')])).rejects.toThrow(
    /findingIds\[0\].*campaigns_pause/,
  );
  const { agent } = await app.addMember('admin', { accountIds: [germany().id] });
  await expect(agent.propose('findings_apply_to_draft', { findingIds: [found[0].id] })).rejects.toThrow(
    /finding_not_found/,
  );
});
