import type { ProposalSummary } from '../../../src/mcp/proposal-summary.js';
import type { App } from '../../support/app.js';
import type { Json } from '../../support/meta.js';

const CAMPAIGN = 'objective,special_ad_categories,daily_budget,lifetime_budget,bid_strategy,spend_cap';
export const AD_SET =
  'daily_budget,bid_strategy,bid_amount,optimization_goal,billing_event,promoted_object,attribution_spec,destination_type,targeting';
export const CREATIVE = 'object_story_spec,object_story_id,asset_feed_spec,url_tags,degrees_of_freedom_spec';

export const withoutId = ({ id: _, ...rest }: Json): Json => rest;

export const createdBy = ({ preview }: ProposalSummary, type: string): string[] =>
  preview.rows.flatMap(({ created = [] }) => created.filter((one) => one.type === type).map(({ id }) => id));

export const creativeOf = async ({ meta }: App, adId: string): Promise<Json> =>
  withoutId((await meta.get(adId, { fields: `creative{${CREATIVE}}` })).creative);

const byName = (a: Json, b: Json) => a.name.localeCompare(b.name);

/** A campaign's settings as Meta has them, down to each creative, with no id, status or time. */
export async function treeOf(app: App, campaignId: string): Promise<Json> {
  const { meta } = app;
  const adsOf = async (adSetId: string) =>
    (await meta.list(`${adSetId}/ads`, `name,conversion_domain,tracking_specs,creative{${CREATIVE}}`))
      .map((ad) => ({ ...withoutId(ad), creative: withoutId(ad.creative) }))
      .sort(byName);
  const adSets = (await meta.list(`${campaignId}/adsets`, `name,${AD_SET}`)).sort(byName);
  return {
    ...withoutId(await meta.get(campaignId, { fields: CAMPAIGN })),
    adSets: await Promise.all(adSets.map(async (adSet) => ({ ...withoutId(adSet), ads: await adsOf(adSet.id) }))),
  };
}

export const statusesOf = ({ meta }: App, ids: string[]) => Promise.all(ids.map((id) => meta.field(id, 'status')));
