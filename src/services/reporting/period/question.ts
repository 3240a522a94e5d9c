import type { AdAccount } from '../../../domain/access/account.js';
import { ENTITY_LEVELS, ENTITY_NOUNS } from '../../../domain/campaigns/entity.js';
import { unique } from '../../../domain/collections.js';
import { checkPeriod, type Day, dayIn, type Period } from '../../../domain/days.js';
import { Refusal } from '../../../domain/refusal.js';
import type { MetricLevel } from '../../../domain/reporting/figures.js';
import type { ReportQuery } from '../../../providers/research.js';
import { listEntities } from '../../../store/campaigns/entities.js';
import type { Deps } from '../../deps.js';

const MOST_DAYS = 400;

export interface PeriodInput extends Pick<ReportQuery, 'level' | 'campaignIds' | 'breakdown' | 'attributionWindows'> {
  since: Day;
  until: Day;
  compareSince?: Day;
  compareUntil?: Day;
  entityIds?: string[];
}

export interface Question extends ReportQuery {
  compared?: Period;
}

/** Refuses what can be seen to be wrong before any of the platform's quota is spent on it. */
export async function questionOf(deps: Deps, account: AdAccount, input: PeriodInput): Promise<Question> {
  const { level, campaignIds, entityIds, breakdown, compareSince, compareUntil } = input;
  const today = dayIn(account.timeZone, deps.clock.now());
  const checked = (first: string, last: string, from: Day | undefined, to: Day | undefined): Period => {
    const refuse = (message: string) => new Refusal('invalid_period', message);
    if (!from || !to) throw refuse(`${from ? last : first}: give ${first} and ${last} together, or neither.`);
    checkPeriod({ from, to }, MOST_DAYS, [first, last]);
    if (from > today) throw refuse(`${first}: ${from} has not begun in ${account.timeZone}, where it is ${today}.`);
    return { from, to };
  };
  const period = checked('since', 'until', input.since, input.until);
  const compared =
    (compareSince ?? compareUntil) ? checked('compareSince', 'compareUntil', compareSince, compareUntil) : undefined;
  if (compared && breakdown === 'day')
    throw new Refusal(
      'invalid_breakdown',
      'breakdown: the days of two ranges do not pair up. Leave out day, or the second range.',
    );

  const attributionWindows = input.attributionWindows && unique(input.attributionWindows);
  const clickWindows = attributionWindows?.filter((window) => window.endsWith('_click')) ?? [];
  if (clickWindows.length > 1) {
    const message = `attributionWindows: ${clickWindows.join(' and ')} count the same conversions. Give one click window.`;
    throw new Refusal('invalid_attribution', message);
  }
  const entities = entityIds && { level: await levelOfIds(deps, account, level, entityIds), ids: unique(entityIds) };
  return {
    level,
    period,
    compared,
    campaignIds: campaignIds && unique(campaignIds),
    entities,
    breakdown,
    attributionWindows,
  };
}

/** The ids are of the report's level, unless the mirror knows them as another: "the ads of this ad set". */
async function levelOfIds({ db }: Deps, account: AdAccount, level: MetricLevel, ids: string[]) {
  const known = await listEntities(db, { accountIds: [account.id], ids });
  const levels = ENTITY_LEVELS.filter((type) => known.some((entity) => entity.type === type));
  const [found = level] = levels;
  const refuse = (message: string) => new Refusal('invalid_entities', `entityIds: ${message}`);
  if (levels.length > 1)
    throw refuse(`these are ${levels.map((type) => `${ENTITY_NOUNS[type]}s`).join(' and ')}. Give ids of one level.`);
  if (found === 'account')
    throw refuse('the last sync knows none of them. Set level to their own, or use campaignIds.');
  if (level !== 'account' && ENTITY_LEVELS.indexOf(found) > ENTITY_LEVELS.indexOf(level))
    throw refuse(`these are ${ENTITY_NOUNS[found]}s, which lie below the level asked for. Set level to their own.`);
  return found;
}
