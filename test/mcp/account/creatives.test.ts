import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { DAY, later } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { updateConnection } from '../../../src/store/integrations/connections.js';
import { type AccountAgent, accountAgent, actionOn, copyOf } from '../../support/account-agent.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let agent: AccountAgent;
let account: App['account'];
let act: string;
let library: Json;

beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  account = present(app.accounts[1], 'second account');
  act = account.externalId;
  agent = await accountAgent(app, account);
  library = await agent.call('get-creative-library');
}, 120_000);
afterAll(() => cleanup.run());

const asset = (name: string) => [...library.images, ...library.videos].find((one) => one.name === name);
const duplicate = (args: object) => agent.call('duplicate-ad-with-creative', args);
const AD =
  'name,status,adset_id,conversion_domain,tracking_specs,adlabels,creative{url_tags,object_story_spec,degrees_of_freedom_spec,asset_feed_spec,contextual_multi_ads}';
const readAd = (id: string) => app.meta.get(id, { fields: AD });

/** Proposes, approves, and reads the copy from the platform. */
async function landCopy(source: { entityId: string }, assetId: string, more?: object) {
  const args = copyOf(source, assetId, more);
  const proposal = await duplicate(args);
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed' });
  return { proposal, copy: await readAd((await duplicate(args)).actions[0].result.ad_id) };
}

/** An ad that a colleague makes in Ads Manager. */
async function makeAd(adSet: string, data: object, creative: object = {}) {
  const { facebookPageId: page_id, imageHash: image_hash } = await app.meta.assets(act);
  const link_data = { link: 'https://shop.example.com/', image_hash, ...data };
  const { id: creative_id } = await app.meta.post(`${act}/adcreatives`, {
    object_story_spec: { page_id, link_data },
    ...creative,
  });
  const ad = {
    name: 'By hand',
    status: 'PAUSED',
    conversion_domain: 'example.com',
    creative: { creative_id },
    adlabels: [{ name: 'Autumn' }],
  };
  const { id } = await app.meta.post(`${act}/ads`, { ...ad, adset_id: (await app.adSet(adSet, account)).entityId });
  return { entityId: id as string };
}

describe('the library', () => {
  test("each asset has the ads that show it, and the sum of those ads' last 30 days", async () => {
    const statuses = ['ACTIVE', 'PAUSED', 'ARCHIVED', 'CAMPAIGN_PAUSED', 'ADSET_PAUSED', 'DISAPPROVED'];
    const ads = await app.meta.list(`${act}/ads`, 'creative{image_hash,video_id,object_story_spec}', {
      effective_status: statuses,
    });
    const filtering = [{ field: 'ad.effective_status', operator: 'IN', value: statuses }];
    const rows = await app.meta.list(`${act}/insights`, 'ad_id,spend,clicks,impressions,actions', {
      level: 'ad',
      date_preset: 'last_30d',
      filtering,
    });
    expect(library).toMatchObject({
      performance_window: 'last_30d',
      currency: 'EUR',
      period: { since: rows[0].date_start, until: rows[0].date_stop },
    });
    expect(library.images.length).toBe((await app.meta.list(`${act}/adimages`, 'hash')).length);

    for (const { asset_id, ad_count, performance } of [...library.images, ...library.videos]) {
      const [kind, id] = asset_id.split(':');
      const showing = ads.filter(
        ({ creative }) => JSON.stringify(creative).includes(id) && Boolean(creative.video_id) === (kind === 'video'),
      );
      const own = rows.filter((row) => showing.some((ad) => ad.id === row.ad_id));
      const total = (of: (row: Json) => unknown) => own.reduce((sum, row) => sum + Number(of(row) ?? 0), 0);
      expect(ad_count).toBe(showing.length);
      expect(performance).toEqual(
        own.length === 0
          ? null
          : expect.objectContaining({
              spend: expect.closeTo(
                total((row) => row.spend),
                2,
              ),
              clicks: total((row) => row.clicks),
              impressions: total((row) => row.impressions),
              conversions: total(
                (row) => row.actions?.find((action: Json) => action.action_type === 'omni_purchase')?.value,
              ),
            }),
      );
    }
    expect(asset('hero.jpg')).toMatchObject({
      ready: true,
      width: expect.any(Number),
      ads: [{ name: expect.stringMatching(/^Hero/) }],
    });
    expect(asset('Trail test')).toMatchObject({
      status: 'ready',
      duration_seconds: expect.any(Number),
      performance: expect.any(Object),
    });
    expect(asset('Stuck in processing')).toMatchObject({ ready: false, performance: null });
  });

  test('each type is paged by its own cursor', async () => {
    const first = await agent.call('get-creative-library', { limit: 1 });
    expect([first.images, first.videos]).toMatchObject([
      [{ asset_id: library.images[0].asset_id }],
      [{ asset_id: library.videos[0].asset_id }],
    ]);
    const cursor = first.pagination.video_cursor;
    expect(await agent.call('get-creative-library', { asset_type: 'video', cursor })).toMatchObject({
      images: [],
      videos: library.videos.slice(1),
      pagination: { image_cursor: null, video_cursor: null },
    });
    await expect(agent.call('get-creative-library', { cursor })).rejects.toThrow(/^cursor_needs_type/);
    await expect(agent.call('get-creative-library', { asset_type: 'image', cursor: 'stale' })).rejects.toThrow(
      /^platform_refused.*cursor/i,
    );
    for (const limit of [0, 101])
      await expect(agent.call('get-creative-library', { limit })).rejects.toThrow(/invalid_arguments.*limit/);
  });

  test('it needs a live connection that may read ads, and a copy one that may write', async () => {
    const connect = (patch: object) =>
      updateConnection(app.deps.db, account.connectionId, { scopes: null, expiresAt: null, ...patch });
    await connect({ expiresAt: later(app.clock.now(), -DAY) });
    await expect(agent.call('get-creative-library')).rejects.toThrow(/^connection_unusable.*has expired/);
    await connect({ scopes: ['pages_show_list'] });
    await expect(agent.call('get-creative-library')).rejects.toThrow('lacks ads_read or ads_management');
    await connect({ scopes: ['ads_read'] });
    expect((await agent.call('get-creative-library')).images).toEqual(library.images);
    await expect(duplicate(copyOf(await app.ad('Hero', account), asset('hero.jpg').asset_id))).rejects.toThrow(
      'lacks ads_management',
    );
    await connect({});
  });
});

describe('a copy', () => {
  test('keeps URL tags, the Instagram identity and opt-outs, and its preview lists standard_enhancements as removed', async () => {
    const target = await app.ad('Top sellers |', account);
    const source = await readAd(target.entityId);
    const { asset_id } = asset('hero.jpg');
    const { proposal, copy } = await landCopy(target, asset_id, { name_suffix: '(hero)' });
    expect(proposal.preview.notes.join()).toContain('Removed: standard_enhancements');
    expect(proposal.actions).toMatchObject([
      { type: 'duplicate_ad_with_creative', params: { asset_id, status: 'paused' } },
    ]);
    expect(proposal.evidence_provenance[0].fields_used).toEqual([
      'asset_id',
      'asset_type',
      'account_id',
      'ready',
      'status',
    ]);

    const { url_tags, object_story_spec: story, degrees_of_freedom_spec } = source.creative;
    const { standard_enhancements, ...features } = degrees_of_freedom_spec.creative_features_spec;
    for (const setting of [url_tags, story.instagram_user_id, standard_enhancements, source.tracking_specs])
      expect(setting).toBeTruthy();
    expect(Object.values(features)).toContainEqual({ enroll_status: 'OPT_OUT' });
    expect(copy).toEqual({
      ...source,
      id: expect.not.stringMatching(source.id),
      name: `${source.name} (hero)`,
      status: 'PAUSED',
      adlabels: [expect.objectContaining({ name: expect.stringContaining(proposal.actionId) })],
      creative: {
        id: expect.not.stringMatching(source.creative.id),
        url_tags,
        object_story_spec: { ...story, link_data: { ...story.link_data, image_hash: asset_id.slice(6) } },
        degrees_of_freedom_spec: { creative_features_spec: expect.objectContaining(features) },
      },
    });
    expect(JSON.stringify(copy)).not.toContain('standard_enhancements');
    expect(await readAd(target.entityId)).toEqual(source);
  });

  test('keeps what Countersign has no name for, can be made twice, and can be copied in turn', async () => {
    const settings = {
      contextual_multi_ads: { enroll_status: 'OPT_OUT' },
      asset_feed_spec: { optimization_type: 'DEGREES_OF_FREEDOM', bodies: [{ text: 'One' }, { text: 'Two' }] },
    };
    const source = await makeAd(
      'Outdoor fans',
      {
        caption: 'example.com/sale',
        image_crops: {
          '100x100': [
            [0, 0],
            [9, 9],
          ],
        },
      },
      settings,
    );
    const { asset_id } = asset('hero.jpg');
    const [first, second] = [await landCopy(source, asset_id), await landCopy(source, asset_id)];
    const third = await landCopy({ entityId: second.copy.id }, asset_id);
    expect(new Set([first, second, third].map(({ copy }) => copy.id)).size).toBe(3);
    expect(first.proposal.preview.notes.join()).toContain('Removed: image_crops');
    for (const { copy, proposal } of [first, second, third]) {
      expect(copy.creative).toMatchObject(settings);
      expect(copy.creative.object_story_spec.link_data).toEqual({
        link: 'https://shop.example.com/',
        caption: 'example.com/sale',
        image_hash: asset_id.slice(6),
      });
      expect(copy.adlabels.map(({ name }: Json) => name)).toEqual([
        'Autumn',
        expect.stringContaining(proposal.actionId),
      ]);
    }
  });

  test('goes from an image to a video and back with its texts, button and destination', async () => {
    const target = await app.ad('Hero', account);
    const { link_data: original } = (await readAd(target.entityId)).creative.object_story_spec;
    const { asset_id } = asset('Trail test');
    const { copy: video } = await landCopy(target, asset_id);
    expect(video.creative.object_story_spec.video_data).toMatchObject({
      video_id: asset_id.slice(6),
      image_url: expect.stringMatching(/^https/),
      title: original.name,
      message: original.message,
      call_to_action: { type: original.call_to_action.type, value: { link: original.link } },
    });
    const { copy: image } = await landCopy({ entityId: video.id }, `image:${original.image_hash}`);
    expect(image.creative.object_story_spec.link_data).toEqual(original);
  });

  test('is made once when the reply to its creation is lost', async () => {
    const before = await app.meta.writes({ type: 'ad' });
    await app.meta.inject({ kind: 'drop_reply', method: 'POST', path: `${act}/ads` });
    const { copy } = await landCopy(await app.ad('Trail test video', account), asset('hero.jpg').asset_id);
    expect((await app.meta.state()).faults).toEqual([]);
    expect((await app.meta.writes({ type: 'ad' })).slice(before.length)).toMatchObject([{ id: copy.id }]);
  });

  test('is refused before approval, with the reason, when it could not be faithful or could not be made', async () => {
    const [image, video, hero] = [
      asset('hero.jpg').asset_id,
      asset('Trail test').asset_id,
      await app.ad('Hero', account),
    ];
    const elsewhere = { call_to_action: { type: 'SHOP_NOW', value: { link: 'https://example.com/other' } } };
    const inClosedSet = await makeAd('Untested audience', {});
    await app.meta.post((await app.adSet('Untested audience', account)).entityId, { status: 'ARCHIVED' });
    const cases: [{ entityId: string }, string, RegExp][] = [
      [await app.ad('Outlet carousel', account), image, /^source_not_copyable.*carousel/],
      [await app.ad('Outlet post', account), image, /^source_not_copyable.*existing post/],
      [await makeAd('Jackets', {}, { product_set_id: '1' }), image, /^source_not_copyable.*catalogue/],
      [
        await makeAd('Jackets', { app_link_spec: {} }),
        video,
        /^source_not_copyable.*app_link_spec does not exist for a video/,
      ],
      [await makeAd('Jackets', elsewhere), video, /^source_not_copyable.*different addresses/],
      [inClosedSet, image, /^source_not_copyable.*ad set is archived/],
      [hero, asset('Stuck in processing').asset_id, /^asset_not_ready.*processing/],
      [hero, `image:${'0'.repeat(32)}`, /^asset_not_found/],
      [hero, image.slice(6), /asset_id: Write image:<hash> or video:<id>/],
      [await app.campaign('Top sellers', account), image, /^entity_not_found/],
    ];
    const before = await app.meta.writes();
    for (const [source, assetId, refusal] of cases)
      await expect(duplicate(copyOf(source, assetId))).rejects.toThrow(refusal);
    for (const [field, most] of [
      ['rationale', 1000],
      ['name_suffix', 100],
      ['idempotency_key', 64],
    ] as const)
      await expect(duplicate(copyOf(hero, image, { [field]: 'x'.repeat(most + 1) }))).rejects.toThrow(
        `${field}: Too big`,
      );
    expect(await app.meta.writes()).toEqual(before);
  });

  test('is refused for a dynamic, flexible or per-placement ad, and in a closed Advantage+ campaign', async () => {
    const { asset_id } = asset('hero.jpg');
    const images = [{ hash: asset_id.slice(6) }];
    const refused = (source: { entityId: string }, why: string) =>
      expect(duplicate(copyOf(source, asset_id))).rejects.toThrow(new RegExp(`^source_not_copyable.*${why}`));
    const { facebookPageId: page_id } = await app.meta.assets(act);
    const withFeed = (feed: object) => ({
      object_story_spec: { page_id },
      asset_feed_spec: {
        ad_formats: ['SINGLE_IMAGE'],
        link_urls: [{ website_url: 'https://shop.example.com/' }],
        ...feed,
      },
    });
    const platforms = ['facebook', 'instagram'];
    const perPlacement = withFeed({
      optimization_type: 'PLACEMENT',
      images: [{ ...images[0], adlabels: platforms.map((name) => ({ name })) }],
      asset_customization_rules: platforms.map((name) => ({
        customization_spec: { publisher_platforms: [name] },
        image_label: { name },
      })),
    });
    await refused(await makeAd('Jackets', {}, perPlacement), 'for placements');
    const forInstagram = { platform_customizations: { instagram: { image_hash: asset_id.slice(6) } } };
    await refused(await makeAd('Jackets', {}, forInstagram), 'another asset for Instagram');

    const flexible = await makeAd('Jackets', {});
    await app.meta.post(flexible.entityId, { creative_asset_groups_spec: { groups: [{ images }] } });
    await refused(flexible, 'flexible ad');

    async function adUnder(campaign: object, adSet: object, creative_id: string) {
      const paused = { name: 'By hand', status: 'PAUSED' };
      const { id: campaign_id } = await app.meta.post(`${act}/campaigns`, {
        ...{ ...paused, objective: 'OUTCOME_TRAFFIC', special_ad_categories: [], daily_budget: 5000 },
        ...{ bid_strategy: 'LOWEST_COST_WITHOUT_CAP', ...campaign },
      });
      const { id: adset_id } = await app.meta.post(`${act}/adsets`, {
        ...{ ...paused, campaign_id, billing_event: 'IMPRESSIONS', optimization_goal: 'LINK_CLICKS', ...adSet },
        targeting: { geo_locations: { countries: ['US'] }, targeting_automation: { advantage_audience: 0 } },
      });
      const { id } = await app.meta.post(`${act}/ads`, { ...paused, adset_id, creative: { creative_id } });
      return { entityId: id as string };
    }
    const mixed = withFeed({ images, bodies: [{ text: 'Warm' }, { text: 'Light' }] });
    const dynamic = await app.meta.post(`${act}/adcreatives`, mixed);
    await refused(await adUnder({}, { is_dynamic_creative: true }, dynamic.id), 'dynamic creative');
    const { creative } = await app.meta.get(flexible.entityId, { fields: 'creative' });
    await refused(
      await adUnder({ smart_promotion_type: 'AUTOMATED_SHOPPING_ADS' }, {}, creative.id),
      'closed its kind of Advantage',
    );
  });

  test("counts the batch's other copies against its ad set's 50 ads", async () => {
    const { entityId: adSetId } = await app.adSet('Readers', account);
    const source = await makeAd('Readers', {});
    const { creative } = await app.meta.get(source.entityId, { fields: 'creative' });
    for (let count = (await app.meta.list(`${adSetId}/ads`, 'id')).length; count < 49; count++)
      await app.meta.post(`${act}/ads`, {
        name: 'Filler',
        adset_id: adSetId,
        conversion_domain: 'example.com',
        creative: { creative_id: creative.id },
      });
    const copy = actionOn({ ...source, entityType: 'ad' }, 'duplicate_ad_with_creative', {
      asset_id: asset('hero.jpg').asset_id,
      status: 'paused',
    });
    expect((await agent.propose([copy])).status).toBe('awaiting_approval');
    await expect(agent.propose([copy, copy])).rejects.toThrow(/^ad_set_full: actions\[1\]/);
  });
});
