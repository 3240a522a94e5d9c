import type { Period } from '../../../src/domain/days.js';
import type { Cleanup } from '../../../src/runtime/cleanup.js';
import { GOOGLE, type GoogleSide } from '../../support/google.js';
import { startRecordedApp } from '../recorded.js';

export type EditApp = Awaited<ReturnType<typeof startEditApp>>;

export async function startEditApp(cleanup: Cleanup, sandbox: object = {}) {
  const app = await startRecordedApp(cleanup, sandbox);
  return {
    ...app,
    edit: (...changes: object[]) => app.agent.propose('google_ads_edit', { accountId: GOOGLE.us, changes }),
    idOf: async (...asked: Parameters<typeof app.find>) => (await app.find(...asked)).entityId,
  };
}

export interface ReportedTerm {
  term: string;
  campaignId: string;
  adGroupId?: string;
  metrics: { costMicros: string; clicks: string; conversions: number };
}

/** Straight from the sandbox. */
export async function reportedTerms(google: GoogleSide, { from, to }: Period): Promise<ReportedTerm[]> {
  const read = (view: string, more: string, only = '') =>
    google.search(
      GOOGLE.us,
      `SELECT ${view}.search_term, campaign.id, ${more}, metrics.cost_micros, metrics.clicks, metrics.conversions, segments.date FROM ${view}
       WHERE segments.date BETWEEN '${from}' AND '${to}' AND metrics.clicks > 0 ${only}`,
    );
  const rows = [
    ...(await read('search_term_view', 'ad_group.id')),
    ...(await read(
      'campaign_search_term_view',
      'campaign.advertising_channel_type',
      "AND campaign.advertising_channel_type = 'PERFORMANCE_MAX'",
    )),
  ];
  return rows.map(({ searchTermView, campaignSearchTermView, campaign, adGroup, metrics }) => ({
    term: (searchTermView ?? campaignSearchTermView).searchTerm,
    campaignId: campaign.id,
    adGroupId: adGroup?.id,
    metrics,
  }));
}

export function totalOf(rows: ReportedTerm[]) {
  const sum = (name: keyof ReportedTerm['metrics']) =>
    rows.reduce((total, { metrics }) => total + Number(metrics[name] ?? 0), 0);
  return {
    spend: sum('costMicros') / 1e6,
    clicks: sum('clicks'),
    conversions: Math.round(sum('conversions') * 100) / 100,
  };
}
