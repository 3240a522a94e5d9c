import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import type { AccountClient } from '../platform.js';
import { activityNode, toEdit } from './activities.js';
import { insightsParams, insightsRow, toDailyMetrics } from './insights.js';
import type { MetaAccount } from './read-entity.js';
import { insightsPage } from './report-runs.js';

/** Compiled, since a first sync reads millions. */
const dailyRow = z.compile(insightsRow);

const figure = z.coerce.number().default(0);
const reachRow = z
  .object({ adset_id: z.string(), ad_id: z.string().optional(), reach: figure, frequency: figure })
  .transform(({ ad_id, adset_id, ...people }) => ({ entityId: ad_id ?? adset_id, ...people }));

export const mirrorReadsOf = (
  account: MetaAccount,
): Pick<AccountClient, 'listDailyMetrics' | 'listReach' | 'listEdits'> => ({
  listDailyMetrics(level, period, request) {
    const figures = dailyRow.transform((row) => toDailyMetrics(row, account.id));
    return insightsPage(account, insightsParams(level, period), figures, request);
  },

  listReach(level, period, request) {
    const fields = `adset_id,${level === 'ad' ? 'ad_id,' : ''}reach,frequency`;
    return insightsPage(
      account,
      { ...insightsParams(level, period), fields, time_increment: 'all_days' },
      reachRow,
      request,
    );
  },

  async listEdits(since, until, request) {
    const params = {
      fields: Object.keys(activityNode.shape).join(),
      since: Math.floor(since.getTime() / SECOND),
      until: Math.ceil(until.getTime() / SECOND),
      // Statuses and kinds of budget come as labels, in the language of the token's user unless one is named.
      locale: 'en_US',
    };
    const { items, next } = await account.graph.page(`${account.id}/activities`, params, activityNode, request);
    return { items: items.flatMap((node) => toEdit(node, account.unit) ?? []), next };
  },
});
