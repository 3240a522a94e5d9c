import { PLATFORM_NAMES } from '../../../domain/access/account.js';
import { measuredDays } from '../../../domain/campaigns/split-test.js';
import { present } from '../../../domain/collections.js';
import { addDays, type Day, dayIn, daysBetween, earlierDay, lengthOf, type Period } from '../../../domain/days.js';
import { toMajor } from '../../../domain/money.js';
import { together } from '../../../domain/promises.js';
import { RESULT_NOUNS } from '../../../domain/reporting/figures.js';
import { judgeSplit, LEAST_RESULTS, type SplitResult, type Tally } from '../../../domain/reporting/split-result.js';
import { plural } from '../../../domain/text.js';
import type { AccountClient } from '../../../providers/platform.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import { getAccounts } from '../../../store/access/accounts.js';
import { openAccount, platformOf } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';
import type { TestState } from './state.js';

export interface TestResult extends SplitResult {
  answer: string;
  currency: string;
  /** Null until a whole day has passed. */
  period: Period | null;
  tallies: (Tally | null)[];
  entityIds: Course['ids'];
  caveats: string[];
}

type Study = NonNullable<TestState['study']>;

const DELIVERING = ['ACTIVE', 'ELIGIBLE', 'LIMITED', 'LEARNING'];

export const platformNameOf = ({ test }: Pick<TestState, 'test'>): string =>
  PLATFORM_NAMES[test.google ? 'google_ads' : 'meta'];

/** Read from the platform at the time of asking. Undefined before the launch; a failed read gives its reason, never zeros. */
export async function resultOf(
  deps: Deps,
  state: TestState,
): Promise<TestResult | { unavailable: string } | undefined> {
  if (!state.study) return undefined;
  const result = await attempt(readResult(deps, state, state.study));
  return result instanceof PlatformError
    ? { unavailable: `The result could not be read from ${platformNameOf(state)}. ${result.message}` }
    : result;
}

interface Course {
  /** Of what delivers as each variant. */
  ids: (string | null)[];
  planned: Period;
  /** Earlier than planned if it was ended on the platform. */
  lastDay: Day | undefined;
  caveat: string | false;
}

async function courseOf(client: AccountClient, timeZone: string, state: TestState, study: Study): Promise<Course> {
  const { google } = state.test;
  const ids = state.variants.map(({ parts: [part] }) => part?.id ?? null);
  if (google?.method === 'experiment') {
    const running = await present(client.experiments, 'experiments').read(
      present(study.id, 'experiment'),
      google.treatment,
    );
    const variantId = running?.variantId ?? null;
    return {
      ids: [ids[0] ?? null, variantId],
      planned: { from: dayIn(timeZone, study.startAt), to: addDays(dayIn(timeZone, study.endAt), -1) },
      lastDay: running?.endsOn,
      caveat:
        !variantId && 'Variant B was edited, paused or removed in Google Ads, so its figures cannot be told apart.',
    };
  }
  const planned = measuredDays(timeZone, study.startAt, study.endAt);
  if (!study.id) {
    const caveat =
      'Google chose who saw which ad, and favours the one that it expects to do best, so the audiences were not alike.';
    return { ids, planned, lastDay: undefined, caveat };
  }
  const live = await client.read({ type: 'study', id: study.id });
  return {
    ids,
    planned,
    lastDay: measuredDays(timeZone, study.startAt, new Date(live?.fields.endAt ?? study.endAt)).to,
    caveat: !live && 'Meta no longer lists the study, so the variants may not have had separate audiences.',
  };
}

async function readResult(deps: Deps, state: TestState, study: Study): Promise<TestResult> {
  const { proposal, test, variants } = state;
  const account = present((await getAccounts(deps.db, proposal.accountIds))[0], 'account');
  const client = openAccount(deps, account, 'read');
  const { timeZone } = account;
  const { ids, planned, lastDay = planned.to, caveat } = await courseOf(client, timeZone, state, study);
  const last = earlierDay(planned.to, lastDay);
  const today = dayIn(timeZone, deps.clock.now());
  const to = earlierDay(last, addDays(today, -1));
  const period = planned.from <= to ? { from: planned.from, to } : null;
  const level = present(variants[0]?.parts[0], 'variant').type;
  const [rows, live] = await together(
    period
      ? client.report({ level, period, entities: { level, ids: ids.filter((id) => id !== null) } })
      : Promise.resolve([]),
    Promise.all(ids.map((id) => (id ? client.read({ type: level, id }) : null))),
  );
  const tallies = ids.map((id): Tally | null => {
    const row = rows.find(({ entityId }) => entityId === id);
    return row
      ? { spend: toMajor(row.spend), linkClicks: row.linkClicks, results: Number(row[test.resultKind].toFixed(2)) }
      : null;
  });
  // Whoever ends a test early may have done so for what it showed, so it keeps the stricter bar.
  const isOver = to === planned.to;
  const result = judgeSplit(tallies, test.metric, { isOver, days: lengthOf(planned) });

  const lag = platformOf(deps, account.platform).reporting.conversionLagDays;
  const off = variants.filter(
    (_, index) => today <= last && !DELIVERING.includes(live[index]?.effectiveStatus ?? '') && (period || !test.google),
  );
  const caveats = [
    caveat,
    last < planned.to &&
      `The ${test.google ? 'experiment' : 'study'} was ended early on ${platformNameOf(state)}, so the figures stop at ${last}.`,
    ...off.map(({ label }) => `Variant ${label} is not delivering now, so the variants may not cover the same days.`),
    period &&
      test.resultKind !== 'linkClicks' &&
      daysBetween(to, today) <= lag &&
      'Late conversions can still change the figures of the last days.',
  ].filter((caveat) => typeof caveat === 'string');
  return {
    ...result,
    answer: answerOf(state, result, tallies, period, planned),
    currency: account.currency,
    period,
    tallies,
    entityIds: ids,
    caveats,
  };
}

function answerOf(
  { test, variants }: TestState,
  { verdict, winner }: SplitResult,
  tallies: (Tally | null)[],
  period: Period | null,
  planned: Period,
) {
  const nouns = RESULT_NOUNS[test.resultKind];
  if (!period) return `Not enough data: no whole day has been measured. The first is ${planned.from}.`;
  const days = `${lengthOf(period)} of ${plural(lengthOf(planned), 'day')}`;
  if (verdict === 'not_enough_data') {
    const silent = variants.filter((_, index) => !tallies[index]?.[test.metric === 'cpa' ? 'spend' : 'linkClicks']);
    if (silent.length > 0)
      return `Not enough data after ${days}: ${platformNameOf({ test })} reports nothing to measure for ${silent.map(({ label }) => label).join(', ')}.`;
    const results = tallies.reduce((total, tally) => total + (tally?.results ?? 0), 0);
    return `Not enough data after ${days}: ${Math.floor(results)} of the ${LEAST_RESULTS * variants.length} ${nouns} that a comparison needs.`;
  }
  if (verdict === 'too_early')
    return `Too early to tell after ${days}: chance could still explain the differences. Let it run.`;
  if (verdict === 'no_clear_winner')
    return `No clear winner after ${days}: no variant beats all the others by more than chance could explain.`;
  const { label, name } = present(variants[winner ?? 0], 'winner');
  const edge = test.metric === 'cpa' ? `its ${nouns} cost less` : `more of its clicks became ${nouns}`;
  return `Variant ${label}, "${name}", wins after ${days}: ${edge} than any other's, by more than chance explains.`;
}
