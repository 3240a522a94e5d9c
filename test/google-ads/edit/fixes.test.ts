import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { GOOGLE } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { type EditApp, startEditApp } from './setup.js';

const cleanup = new Cleanup();
let app: EditApp;
beforeAll(async () => {
  app = await startEditApp(cleanup);
}, 120_000);
afterAll(() => cleanup.run());

const FIXABLE = ['missing_utm_tags', 'foreign_utm_tags', 'insecure_link', 'unwanted_placements'];

async function fixableIds(): Promise<string[]> {
  await app.sync();
  const { findings } = await app.agent.call('findings_review', { accountIds: [GOOGLE.us], limit: 100 });
  return findings.map(({ id }: Json) => id).filter((id: string) => FIXABLE.some((rule) => id.endsWith(rule)));
}

const campaignNamed = (name: string) => app.google.nameOf(GOOGLE.us, 'campaign', name);

test('findings are fixed on the live campaigns, and nothing else of their links is lost', async () => {
  const [bestsellers, partner] = [await campaignNamed('Bestsellers'), await campaignNamed('Partner promo')];
  const ad = await app.google.nameOf(GOOGLE.us, 'ad_group_ad', 'Hiking tips every week');
  const update = {
    resourceName: ad.replace(/adGroupAds.*~/, 'ads/'),
    finalUrls: ['http://example.com/tips', 'https://example.com/b'],
  };
  await app.google.mutate(GOOGLE.us, [{ adOperation: { update, updateMask: 'finalUrls' } }]);
  await app.google.edit(bestsellers, { networkSettings: { targetContentNetwork: true, targetSearchNetwork: true } });
  const adGroup = await app.google.nameOf(GOOGLE.us, 'ad_group', 'Trail shoes');
  await app.google.edit(adGroup, { finalUrlSuffix: 'ref=7&utm_source=facebook&utm_medium=cpc&utm_campaign=trail' });

  const findingIds = await fixableIds();
  expect(findingIds.map((id) => id.replace(/.*:/, '')).sort()).toEqual(FIXABLE.toSorted());
  expect(await app.approve(app.agent.propose('findings_apply_to_draft', { findingIds }))).toMatchObject({
    status: 'landed',
  });

  const trailAd = await app.google.nameOf(GOOGLE.us, 'ad_group_ad', 'Trail shoes that last');
  expect(await app.google.field(trailAd, 'ad_group_ad.ad.final_url_suffix')).toBe(
    'ref=7&utm_medium=cpc&utm_campaign=trail&utm_source=google',
  );
  expect(await app.google.field(partner, 'campaign.final_url_suffix')).toMatch(/^utm_source=google&/);
  expect(await app.google.field(ad, 'ad_group_ad.ad.final_urls')).toEqual([
    'https://example.com/tips',
    'https://example.com/b',
  ]);
  expect(await app.google.field(bestsellers, 'campaign.network_settings.target_content_network')).toBe(false);
  expect(await app.google.field(bestsellers, 'campaign.network_settings.target_search_network')).toBe(true);
  expect(await fixableIds()).toEqual([]);
  expect(app.protoComplaints()).toEqual([]);
});

test('a finding that the account has moved on from is refused, and wrong tags in a template are left to a person', async () => {
  const campaign = await campaignNamed('Top sellers');
  await app.google.edit(campaign, { trackingUrlTemplate: '{lpurl}?utm_content={{ad.id}}&utm_source=facebook' });
  const findingIds = await fixableIds();
  await expect(app.agent.propose('findings_apply_to_draft', { findingIds })).rejects.toThrow(/^fix_not_applicable/);

  await app.google.edit(campaign, { trackingUrlTemplate: '', finalUrlSuffix: 'utm_source=google' });
  const missing = await fixableIds();
  await app.google.edit(campaign, { finalUrlSuffix: 'utm_source=partner' });
  await expect(app.agent.propose('findings_apply_to_draft', { findingIds: missing })).rejects.toThrow(/^stale_finding/);
});
