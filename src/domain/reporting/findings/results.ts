import { addDays, type Day } from '../../days.js';
import { rounded } from '../figures.js';
import { ratioInterval, Z_999 } from '../intervals.js';
import { type Campaign, countsConversions, perSnapshot, type Snapshot, tallyOf } from './snapshot.js';

/** Whether a campaign's results can be believed. Several rules, and every recommendation, ask this first. */

const DISAGREEING_SHARE = 0.1;
const DISAGREEING_RESULTS = 3;
/** Results have stopped when their rate since the last one is surely under this share of what it was. */
const STOPPED_BELOW = 0.75;
/** Below this many results in a month, a pause in them can be chance. */
export const FEWEST_TO_STOP = 7;

/** A platform can report results on the ads that it leaves off their campaign's row. */
export function disagreementOf(campaign: Campaign, { windows }: Snapshot) {
  const { results } = tallyOf(campaign, windows.month);
  const excess = campaign.adResults - results;
  const disagrees = results === 0 ? excess > 0 : excess >= Math.max(DISAGREEING_RESULTS, results * DISAGREEING_SHARE);
  return countsConversions(campaign) && disagrees
    ? { campaignResults: rounded(results), adResults: rounded(campaign.adResults) }
    : null;
}

/** Clicks go on, on days that have had time to convert, and nothing comes of them. */
export function stopOf(campaign: Campaign, snapshot: Snapshot) {
  const { month, settledMonth } = snapshot.windows;
  const lastResultOn = campaign.slices.reduce<Day>(
    (last, slice) => (slice[campaign.resultKind] > 0 && slice.lastDay > last ? slice.lastDay : last),
    '',
  );
  if (!countsConversions(campaign) || !lastResultOn || lastResultOn >= settledMonth.to) return null;
  const before = tallyOf(campaign, { from: month.from, to: lastResultOn });
  const since = tallyOf(campaign, { from: addDays(lastResultOn, 1), to: settledMonth.to });
  const change = ratioInterval(
    { count: 0, exposure: since.clicks },
    { count: before.results, exposure: before.clicks },
    Z_999,
  );
  if (!change || before.results < FEWEST_TO_STOP || change.high > STOPPED_BELOW) return null;
  const expectedResults = (since.clicks * before.results) / before.clicks;
  if (campaign.adResults - before.results >= expectedResults / 2) return null;
  return {
    lastResultOn,
    clicksSince: since.clicks,
    spendSince: rounded(since.spend),
    expectedResults: Math.round(expectedResults),
  };
}

const doubted = perSnapshot(
  (snapshot) =>
    new Set(snapshot.campaigns.filter((campaign) => disagreementOf(campaign, snapshot) || stopOf(campaign, snapshot))),
);

export const hasSoundResults = (campaign: Campaign, snapshot: Snapshot): boolean =>
  campaign.isMeasured && !doubted(snapshot).has(campaign);
