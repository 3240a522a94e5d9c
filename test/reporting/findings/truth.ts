import type { AdAccount } from '../../../src/domain/access/account.js';
import type { Period } from '../../../src/domain/days.js';
import { GoogleSide } from '../../support/google.js';
import type { Json, MetaSide } from '../../support/meta.js';

/** The platform's own figures, for some campaigns or the whole account. */
export async function figuresOn(meta: MetaSide, account: AdAccount, { from, to }: Period, names: string[]) {
  const rows =
    account.platform === 'meta'
      ? (
          await meta.list(
            `${account.externalId}/insights`,
            `${names.length > 0 ? 'campaign_name,' : ''}spend,impressions,clicks,actions`,
            { level: names.length > 0 ? 'campaign' : 'account', time_range: { since: from, until: to } },
          )
        ).map((row) => {
          const count = (type: string) => row.actions?.find((action: Json) => action.action_type === type)?.value ?? 0;
          return { ...row, name: row.campaign_name, results: count('omni_purchase'), linkClicks: count('link_click') };
        })
      : (
          await new GoogleSide(meta.url).search(
            account.externalId,
            `SELECT campaign.name, metrics.cost_micros, metrics.impressions, metrics.clicks, metrics.conversions FROM campaign WHERE segments.date BETWEEN '${from}' AND '${to}'`,
          )
        ).map(({ campaign, metrics }) => ({
          ...metrics,
          name: campaign.name,
          spend: (metrics.costMicros ?? 0) / 1e6,
          results: metrics.conversions,
        }));
  const chosen = rows.filter(({ name }) => names.length === 0 || names.includes(name));
  const sum = (key: string): number => chosen.reduce((total, row) => total + Number(row[key] ?? 0), 0);
  return {
    spend: sum('spend'),
    impressions: sum('impressions'),
    clicks: sum('clicks'),
    results: sum('results'),
    linkClicks: sum('linkClicks'),
  };
}
