import { capitalised } from '../../src/domain/text.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { checkBody, checkMask, checkQuery } from '../support/google-protos.js';
import type { Json } from '../support/meta.js';
import { type Exchange, startGoogleApp, startRecorder } from './setup.js';

export type RecordedApp = Awaited<ReturnType<typeof startRecordedApp>>;

const MESSAGES: Record<string, string> = {
  search: 'SearchGoogleAdsRequest',
  mutate: 'MutateGoogleAdsRequest',
  suggest: 'SuggestGeoTargetConstantsRequest',
  generateKeywordIdeas: 'GenerateKeywordIdeasRequest',
  generateKeywordHistoricalMetrics: 'GenerateKeywordHistoricalMetricsRequest',
  scheduleExperiment: 'ScheduleExperimentRequest',
  endExperiment: 'EndExperimentRequest',
};

const masksIn = ({ mutateOperations = [] }: Json): string[] =>
  mutateOperations
    .flatMap(Object.entries)
    .flatMap(([name, { updateMask }]: [string, Json]) =>
      updateMask ? checkMask(capitalised(name).replace('Operation', ''), updateMask) : [],
    );

/** What Google's protos have against the bodies, queries and masks of these requests. */
export const protoComplaintsAbout = (sent: Exchange[]): string[] =>
  sent
    .filter(({ path, body }) => body && path.includes('/v26/'))
    .flatMap(({ path, body }) => [
      ...checkBody(MESSAGES[path.replace(/.*:/, '')] ?? path, body),
      ...(body.query ? checkQuery(body.query) : masksIn(body)),
    ]);

/** The product, with every request that it sends to Google from now on recorded. */
export async function startRecordedApp(cleanup: Cleanup, sandbox: object = {}) {
  const app = await startGoogleApp(sandbox, cleanup);
  const recorder = await startRecorder(app.google.url, cleanup);
  const baseUrl = `${recorder.url}/google-ads/v26`;
  await app.deps.db.updateTable('connections').set({ baseUrl }).where('provider', '=', 'google_ads').execute();
  return {
    ...app,
    recorder,
    undo: ({ actionId }: { actionId: string }) => app.agent.propose('actions_undo', { actionId, reason: undefined }),
    /** About the requests since the last call, which the recorder then forgets. */
    protoComplaints: () => protoComplaintsAbout(recorder.seen.splice(0)),
  };
}
