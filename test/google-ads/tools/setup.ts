import type { Cleanup } from '../../../src/runtime/cleanup.js';
import { checkBody, checkQuery } from '../../support/google-protos.js';
import { startGoogleApp, startRecorder } from '../setup.js';

export type RecordedApp = Awaited<ReturnType<typeof startRecordedApp>>;

const MESSAGES: Record<string, string> = {
  search: 'SearchGoogleAdsRequest',
  mutate: 'MutateGoogleAdsRequest',
  generateKeywordIdeas: 'GenerateKeywordIdeasRequest',
  generateKeywordHistoricalMetrics: 'GenerateKeywordHistoricalMetricsRequest',
  scheduleExperiment: 'ScheduleExperimentRequest',
  endExperiment: 'EndExperimentRequest',
};

/** The product, with every request that it sends to Google from now on recorded. */
export async function startRecordedApp(cleanup: Cleanup, sandbox: object = {}) {
  const app = await startGoogleApp(sandbox, cleanup);
  const recorder = await startRecorder(app.google.url, cleanup);
  const baseUrl = `${recorder.url}/google-ads/v26`;
  await app.deps.db.updateTable('connections').set({ baseUrl }).where('provider', '=', 'google_ads').execute();
  const protoComplaints = () =>
    recorder.seen
      .filter(({ path, body }) => body && path.includes('/v26/'))
      .flatMap(({ path, body }) => [
        ...checkBody(MESSAGES[path.replace(/.*:/, '')] ?? path, body),
        ...(body.query ? checkQuery(body.query) : []),
      ]);
  const configure = (settings: object) =>
    fetch(`${app.google.url}/_sandbox/settings`, { method: 'POST', body: JSON.stringify(settings) });
  return { ...app, recorder, protoComplaints, configure };
}
