import type { Period } from '../../../src/domain/days.js';
import type { Cleanup } from '../../../src/runtime/cleanup.js';
import { GOOGLE, type GoogleSide } from '../../support/google.js';
import { checkBody, checkMask, checkQuery } from '../../support/google-protos.js';
import type { Json } from '../../support/meta.js';
import { startGoogleApp, startRecorder } from '../setup.js';

export type EditApp = Awaited<ReturnType<typeof startEditApp>>;

const MESSAGES: Record<string, string> = { search: 'SearchGoogleAdsRequest', mutate: 'MutateGoogleAdsRequest' };

const masksIn = ({ mutateOperations = [] }: Json): string[] =>
  mutateOperations
    .flatMap(Object.entries)
    .flatMap(([name, { updateMask }]: [string, Json]) =>
      updateMask
        ? checkMask(name.replace(/^./, (first) => first.toUpperCase()).replace('Operation', ''), updateMask)
        : [],
    );

/** The product, with every request that it sends to Google from now on recorded. */
export async function startEditApp(cleanup: Cleanup, sandbox: object = {}) {
  const app = await startGoogleApp(sandbox, cleanup);
  const recorder = await startRecorder(app.google.url, cleanup);
  const baseUrl = `${recorder.url}/google-ads/v26`;
  await app.deps.db.updateTable('connections').set({ baseUrl }).where('provider', '=', 'google_ads').execute();
  const edit = (...changes: object[]) => app.agent.propose('google_ads_edit', { accountId: GOOGLE.us, changes });
  return {
    ...app,
    recorder,
    edit,
    idOf: async (...asked: Parameters<typeof app.find>) => (await app.find(...asked)).entityId,
    undo: ({ actionId }: { actionId: string }) => app.agent.propose('actions_undo', { actionId, reason: undefined }),
    /** What Google's protos have against the requests so far. */
    protoComplaints: () =>
      recorder.seen.flatMap(({ path, body }) => {
        const message = MESSAGES[path.replace(/.*:/, '')];
        return message ? [...checkBody(message, body), ...(body.query ? checkQuery(body.query) : masksIn(body))] : [];
      }),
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
