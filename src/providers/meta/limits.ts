import { z } from 'zod';
import { HOUR, MINUTE, SECOND } from '../../domain/time.js';
import type { PlatformLimits, Usage } from '../platform.js';
import type { Reply } from '../send-once.js';

export const POINTS = { GET: 1, POST: 3, DELETE: 3 };

const BUDGET_CHANGES_AN_HOUR = 4;

export const metaLimits: PlatformLimits = {
  points: { limited: 60, full: 9000 },
  lowestTier: 'limited',
  windowMs: 5 * MINUTE,
  // On the limited tier, the reads of a wide wave would use up the points that its writes need.
  burst: { atOnce: { full: 60 }, writesASecond: 100 },
  editMemoryMs: HOUR,
  nextEditAt({ target, changesBudget, tier, earlier }) {
    const oldest = earlier.filter((edit) => edit.changesBudget).at(-BUDGET_CHANGES_AN_HOUR);
    // A fifth try would start a block of a whole hour, so it is better not made.
    if (oldest && changesBudget && target.type === 'ad_group') {
      return { at: new Date(oldest.at + HOUR), rule: 'Meta allows 4 budget changes an hour on an ad set.' };
    }
    const last = earlier.at(-1);
    // On the full tier a try costs nothing that matters, and a refusal gives the same wait.
    if (last && tier === 'limited') {
      return { at: new Date(last.at + 30 * SECOND), rule: 'Meta allows one edit of an object in 30 seconds.' };
    }
    return null;
  },
};

const figure = z.coerce.number().catch(0);
const meterShape = z
  .object({
    type: z.string().optional(),
    ads_api_access_tier: z.string().optional(),
    acc_id_util_pct: figure,
    app_id_util_pct: figure,
    call_count: figure,
    total_cputime: figure,
    total_time: figure,
    reset_time_duration: figure,
    estimated_time_to_regain_access: figure,
  })
  .transform((meter) => ({
    ...meter,
    percent: Math.max(
      meter.acc_id_util_pct,
      meter.app_id_util_pct,
      meter.call_count,
      meter.total_cputime,
      meter.total_time,
    ),
  }));
const useCasesShape = z.record(z.string(), z.array(meterShape));

const TIERS: Record<string, string> = { development_access: 'limited', standard_access: 'full' };

export type Headers = Reply['headers'];

/** A header that is absent or malformed says nothing: it must not cost us the reply. */
function parseHeader<T>(header: Headers[string], shape: z.ZodType<T>): T | undefined {
  try {
    return typeof header === 'string' ? shape.parse(JSON.parse(header)) : undefined;
  } catch {
    return undefined;
  }
}

export interface MetaUsage extends Usage {
  /** How long Meta says that a throttle will last. */
  waitMs?: number;
}

export function readUsage(headers: Headers): MetaUsage {
  const account = parseHeader(headers['x-ad-account-usage'], meterShape);
  const app = parseHeader(headers['x-app-usage'], meterShape);
  const insights = parseHeader(headers['x-fb-ads-insights-throttle'], meterShape);
  const useCases = Object.values(parseHeader(headers['x-business-use-case-usage'], useCasesShape) ?? {}).flat();
  const highest = (meters: ({ percent: number } | undefined)[]) =>
    Math.max(0, ...meters.map((meter) => meter?.percent ?? 0));
  const ofType = (type: string) => useCases.filter((useCase) => useCase.type === type);
  const tier = [account, insights, ...useCases].find((meter) => meter?.ads_api_access_tier)?.ads_api_access_tier;
  const waitMs = Math.max(
    account && account.percent >= 100 ? account.reset_time_duration * SECOND : 0,
    ...useCases.map((useCase) => useCase.estimated_time_to_regain_access * MINUTE),
  );
  return {
    tier: TIERS[tier ?? ''],
    percentUsed: highest([account, app, ...ofType('ads_management')]),
    reportingSpent: highest([insights, ...ofType('ads_insights')]) >= 90,
    waitMs: waitMs || undefined,
  };
}
