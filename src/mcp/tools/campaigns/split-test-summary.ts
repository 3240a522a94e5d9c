import { z } from 'zod';
import type { Interval } from '../../../domain/reporting/intervals.js';
import { VERDICTS } from '../../../domain/reporting/split-result.js';
import { resultOf } from '../../../services/campaigns/split-tests/result.js';
import { testStateOf } from '../../../services/campaigns/split-tests/state.js';
import type { Deps } from '../../../services/deps.js';
import type { Proposal } from '../../../store/changes/proposals.js';
import { period } from '../../outputs.js';

/** Null stands for no bound, as when a cost has no result to divide by. */
const interval = z.object({ value: z.number().nullable(), low: z.number().nullable(), high: z.number().nullable() });

export const splitTestSummary = z.object({
  name: z.string(),
  url: z.string(),
  stage: z.string(),
  method: z.string().optional(),
  answer: z.string(),
  variable: z.string(),
  metric: z.string(),
  resultKind: z.string(),
  durationDays: z.number(),
  launchActionId: z.string().optional(),
  studyId: z.string().optional(),
  endAt: z.string().optional(),
  verdict: z.enum(VERDICTS).optional(),
  winner: z.string().optional(),
  currency: z.string().optional(),
  period: period.optional(),
  caveats: z.array(z.string()).optional(),
  variants: z.array(
    z.object({
      label: z.string(),
      name: z.string(),
      entityId: z.string().nullable(),
      share: z.number().nullable(),
      change: z.string(),
      spend: z.number().optional(),
      linkClicks: z.number().optional(),
      results: z.number().optional(),
      metric: interval.optional(),
      timesA: interval.optional(),
    }),
  ),
});

const finite = (value: number) =>
  Number.isFinite(value) ? Number(value < 10 ? value.toPrecision(3) : value.toFixed(2)) : null;
const shown = (range: Interval | null | undefined) =>
  range ? { value: finite(range.value), low: finite(range.low), high: finite(range.high) } : undefined;

/** Undefined unless the proposal creates a split test. */
export async function summariseSplitTest(
  deps: Deps,
  proposal: Proposal,
): Promise<z.infer<typeof splitTestSummary> | undefined> {
  const state = await testStateOf(deps, proposal);
  if (!state) return undefined;
  const { url, stage, message, variants, launches, study } = state;
  const { google, ...test } = state.test;
  const read = await resultOf(deps, state);
  const result = read && 'verdict' in read ? read : undefined;
  return {
    ...test,
    url,
    stage,
    method: google?.method,
    answer: [message, read && ('verdict' in read ? read.answer : read.unavailable)].filter(Boolean).join(' '),
    launchActionId: launches.at(-1)?.id,
    studyId: study?.id,
    endAt: study?.endAt.toISOString(),
    verdict: result?.verdict,
    winner: variants[result?.winner ?? -1]?.label,
    currency: result?.currency,
    period: result?.period ?? undefined,
    caveats: result?.caveats,
    variants: variants.map(({ parts, ...variant }, index) => ({
      ...variant,
      entityId: parts[0]?.id ?? result?.entityIds[index] ?? null,
      ...result?.tallies[index],
      metric: shown(result?.variants[index]?.value),
      timesA: shown(result?.variants[index]?.againstA),
    })),
  };
}
