import { expect } from 'vitest';
import type { Cleanup } from '../../../src/runtime/cleanup.js';
import { type SandboxOptions, startSandbox } from '../../../src/sandbox/server.js';
import { creationOf, GoogleSide } from '../../support/google.js';
import { checkBody } from '../../support/google-protos.js';
import type { Json } from '../../support/meta.js';

const REPLIES: Record<string, string> = {
  generateKeywordIdeas: 'GenerateKeywordIdeaResponse',
  generateKeywordHistoricalMetrics: 'GenerateKeywordHistoricalMetricsResponse',
  scheduleExperiment: 'google.longrunning.Operation',
  endExperiment: 'google.protobuf.Empty',
  listExperimentAsyncErrors: 'ListExperimentAsyncErrorsResponse',
  search: 'SearchGoogleAdsResponse',
  searchStream: 'SearchGoogleAdsStreamResponse',
  mutate: 'MutateGoogleAdsResponse',
  listAccessibleCustomers: 'ListAccessibleCustomersResponse',
  suggest: 'SuggestGeoTargetConstantsResponse',
};

/** Holds every reply, errors included, to the protos. */
class CheckedSide extends GoogleSide {
  override async request(...args: Parameters<GoogleSide['request']>) {
    const reply = await super.request(...args);
    for (const { error, ...message } of [reply.body].flat()) {
      const complaints = error
        ? checkBody('google.rpc.Status', { ...error, status: undefined })
        : checkBody(REPLIES[args[0].replace(/.*:/, '')] ?? '', { ...message, results: message.results?.slice(0, 500) });
      expect(complaints).toEqual([]);
    }
    return reply;
  }
}

/** It is Wednesday 13 January 2027 in New York and Paris, and already Thursday in Tokyo. */
export async function startGoogle(cleanup: Cleanup, options: SandboxOptions = {}) {
  const time = { ms: Date.parse('2027-01-13T17:00:00Z') };
  const sandbox = await startSandbox({ metaAccounts: 0, clock: { now: () => new Date(time.ms) }, ...options });
  cleanup.add(sandbox.close);
  return { google: new CheckedSide(sandbox.url), time, close: sandbox.close };
}

/** Such as `400 queryError.BAD_VALUE`. The status alone when there is no GoogleAdsFailure. */
export function outcome({ status, body }: { status: number; body: Json }): string {
  const errors: Json[] = [body].flat()[0].error?.details?.[0].errors ?? [];
  return [status, ...errors.map(({ errorCode }) => Object.entries(errorCode).flat().join('.'))].join(' ');
}

export const total = (rows: Json[], metric: string): number =>
  rows.reduce((sum, row) => sum + Number(row.metrics[metric]), 0);

/** The operations that set up an even experiment on a Search campaign. */
export function experimentOn(campaign: string, name = 'A test') {
  const experiment = campaign.replace(/campaigns.*/, 'experiments/-1');
  return [
    creationOf('experiment', {
      resourceName: experiment,
      name,
      suffix: `[${name}]`,
      type: 'SEARCH_CUSTOM',
      status: 'SETUP',
    }),
    creationOf('experimentArm', { experiment, name: 'A', control: true, trafficSplit: '50', campaigns: [campaign] }),
    creationOf('experimentArm', { experiment, name: 'B', trafficSplit: '50' }),
  ];
}
