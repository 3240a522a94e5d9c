import type { Principal } from '../../../domain/access/principal.js';
import type { Choice, Questionnaire } from '../../../domain/campaigns/brief/questionnaire.js';
import type { Entity, EntityLevel } from '../../../domain/campaigns/entity.js';
import { isClosed } from '../../../domain/campaigns/fields.js';
import { groupBy, indexBy } from '../../../domain/collections.js';
import { dayIn, daysBefore } from '../../../domain/days.js';
import type { AccountClient } from '../../../providers/platform.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { listEntities } from '../../../store/campaigns/entities.js';
import { sumMetrics } from '../../../store/reporting/metrics.js';
import type { Deps } from '../../deps.js';

export const RANKING_DAYS = 30;

/** What each part of a brief is given, once the account is known. */
export interface Interview {
  deps: Deps;
  principal: Principal;
  account: ConnectedAccount;
  client: AccountClient;
  form: Questionnaire;
  /** From the mirror, for options only. What runs comes first, and ads by their recent spend. */
  known: Record<EntityLevel, Entity[]>;
}

export const isRunning = ({ effectiveStatus }: Entity): boolean => effectiveStatus === 'ACTIVE';

export async function readKnown({ db, clock }: Deps, account: ConnectedAccount): Promise<Interview['known']> {
  const period = daysBefore(dayIn(account.timeZone, clock.now()), RANKING_DAYS);
  const [entities, totals] = await Promise.all([
    listEntities(db, { accountIds: [account.id] }),
    sumMetrics(db, { spans: [{ accountId: account.id, ...period }], level: 'ad' }),
  ]);
  const spent = indexBy(totals, ({ entityId }) => entityId);
  const spendOf = ({ id }: Entity) => Number(spent.get(id)?.spend ?? 0);
  const ranked = entities
    .filter(({ fields }) => !isClosed(fields))
    .sort((a, b) => Number(isRunning(b)) - Number(isRunning(a)) || spendOf(b) - spendOf(a));
  const of = (level: EntityLevel) => ranked.filter(({ type }) => type === level);
  return { campaign: of('campaign'), ad_group: of('ad_group'), ad: of('ad') };
}

/** The values that the account uses already, the commonest first. */
export function inUse<Value extends Choice['value']>(
  values: (Value | null | undefined)[],
  label: (value: Value) => string = () => 'In use',
): Choice[] {
  const given = values.filter((value) => value !== null && value !== undefined);
  return [...groupBy(given, (value) => value)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, 8)
    .map(([value]) => ({ value, label: label(value) }));
}
