import type { Fields } from '../../../src/domain/campaigns/fields.js';
import { addDays } from '../../../src/domain/days.js';
import { assembleCampaigns } from '../../../src/domain/reporting/findings/assemble.js';
import type { AdSums, MirroredEntity, Slice, Snapshot } from '../../../src/domain/reporting/findings/snapshot.js';
import { DEFAULT_STANDARD, type StandardSettings } from '../../../src/domain/reporting/findings/standard.js';
import { windowsAt } from '../../../src/domain/reporting/findings/windows.js';
import type { Client } from '../../../src/domain/reporting/targets.js';

/** Made-up accounts for the pure rules. Whatever a sketch leaves out is healthy. */

const SYNC_DAY = '2026-03-29';
type Part = Omit<Partial<MirroredEntity>, 'fields'> & Fields & { frequency?: number };
type Day = { spend?: number; impressions?: number; clicks?: number; results?: number; revenue?: number } | null;

export interface CampaignSketch extends Part {
  groups?: (Part & { ads?: (Part & { sums?: Partial<AdSums> })[] })[];
  /** What it delivered `ago` days before the sync. Null is no row. */
  day?: (ago: number) => Day;
}

export interface Sketch extends Partial<Omit<Snapshot, 'campaigns' | 'standard' | 'client'>> {
  campaigns?: CampaignSketch[];
  standard?: Partial<StandardSettings>;
  client?: Partial<Client>;
}

const USUAL_DAY = { spend: 80, impressions: 10_000, clicks: 200, results: 8, revenue: 400 };
export const TAGS = 'utm_source=x&utm_medium=y&utm_campaign=z';

function entityOf(type: MirroredEntity['type'], id: string, part: Part, usual: Fields): MirroredEntity {
  const { review = null, issues = [], updatedAt = null, remainingBudget = null, effectiveStatus = 'ACTIVE' } = part;
  return {
    type,
    id,
    review,
    issues,
    updatedAt,
    remainingBudget,
    effectiveStatus,
    fields: { name: id, status: 'active', ...usual, ...part },
  };
}

function slicesOf(entityId: string, dayOf: CampaignSketch['day'] = () => ({})): Slice[] {
  return Array.from({ length: 28 }, (_, index) => index + 1).flatMap((ago) => {
    const day = dayOf(ago);
    const { results, ...figures } = { ...USUAL_DAY, ...day };
    const counts = { linkClicks: figures.clicks, conversions: results, purchases: results, leads: 0 };
    return day ? { entityId, lastDay: addDays(SYNC_DAY, -ago), days: 1, ...figures, ...counts } : [];
  });
}

/** Campaigns are numbered 1, 2..., their ad groups 11, 12... and the ads 111, 112... */
export function snapshotOf({ campaigns = [{}], standard, client, platform = 'meta', ...rest }: Sketch): Snapshot {
  const isMeta = platform === 'meta';
  const rows: Parameters<typeof assembleCampaigns>[0] = {
    entities: [],
    campaignSlices: [],
    adGroupSlices: [],
    ads: [],
    reach: [],
  };
  const add = (type: MirroredEntity['type'], id: string, part: Part, usual: Fields) => {
    rows.entities.push(entityOf(type, id, part, usual));
    if (part.frequency) rows.reach.push({ entityId: id, to: addDays(SYNC_DAY, -1), frequency: part.frequency });
  };
  for (const [index, campaign] of campaigns.entries()) {
    const campaignId = String(index + 1);
    const kind = isMeta
      ? { objective: 'sales' }
      : { objective: 'conversions', channel: 'search', bidStrategy: 'maximize_conversions' };
    add('campaign', campaignId, campaign, { dailyBudget: '100000000', ...kind });
    rows.campaignSlices.push(...slicesOf(campaignId, campaign.day));
    for (const [groupIndex, group] of (campaign.groups ?? [{}]).entries()) {
      const adGroupId = `${campaignId}${groupIndex + 1}`;
      add('ad_group', adGroupId, group, {
        campaignId,
        ...(isMeta && { conversionEvent: 'purchase', optimizationGoal: 'offsite_conversions', pixelId: '7' }),
      });
      rows.adGroupSlices.push(...slicesOf(adGroupId, campaign.day));
      for (const [adIndex, ad] of (group.ads ?? [{}, {}]).entries()) {
        const entityId = `${adGroupId}${adIndex + 1}`;
        const content = {
          format: 'image',
          headline: 'Hello',
          primaryText: 'There',
          finalUrl: 'https://example.com/',
          urlTags: TAGS,
        };
        add('ad', entityId, ad, { campaignId, adGroupId, ...content });
        const clicks = { weekImpressions: 35_000, weekClicks: 700, earlierImpressions: 35_000, earlierClicks: 700 };
        const results = { linkClicks: 0, conversions: 0, purchases: 0, leads: 0 };
        rows.ads.push({ entityId, campaignId, spend: 1000, impressions: 140_000, ...clicks, ...results, ...ad.sums });
      }
    }
  }
  const noTargets = {
    id: 'c',
    name: 'Client',
    currency: 'USD',
    resultKind: 'conversions' as const,
    targetCpa: null,
    targetRoas: null,
    monthlyBudget: null,
    accountIds: [],
  };
  const snapshot = {
    platform,
    accountId: 'a',
    accountStatus: 'active',
    attribution: '7-day click',
    at: new Date(`${SYNC_DAY}T12:00:00Z`),
    windows: windowsAt(SYNC_DAY, 2),
    isCovered: true,
    standard: { ...DEFAULT_STANDARD, ...standard },
    client: client && { ...noTargets, ...client },
    outsideEdits: [],
    rebudgetedIds: [],
    ...rest,
  };
  return { ...snapshot, campaigns: assembleCampaigns(rows, snapshot) };
}
