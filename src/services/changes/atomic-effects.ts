import type { LiveEntity } from '../../domain/campaigns/entity.js';
import { KINDS, type Values } from '../../domain/campaigns/google-ads/parts.js';
import { type Change, type Fault, isNewId, pathOf, type UpdateChange, valuesOf } from '../../domain/changes/atomic.js';
import { budgetsOf } from '../../domain/changes/budget-facts.js';
import type { BudgetFact, PlanRow, TargetMove } from '../../domain/changes/plan.js';
import { groupBy, indexBy, unique } from '../../domain/collections.js';
import { instantOf } from '../../domain/local-time.js';
import { fromMajor } from '../../domain/money.js';
import type { Atomic } from '../../providers/atomic.js';
import type { AccountClient } from '../../providers/platform.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import type { Deps } from '../deps.js';
import { negativeImpact } from '../reporting/search-terms/impact.js';
import { atomicOf } from './find-parts.js';

export interface Effects {
  /** What policy judges. */
  facts: Pick<PlanRow, 'entity' | 'budgets' | 'targets' | 'negatives'>;
  /** What no approval makes safe. */
  hazards: Fault[];
}

const TARGETS = ['targetCpa', 'targetRoas'] as const;

const movesDates = ({ set }: UpdateChange) => 'startsAt' in set || 'endsAt' in set;
const movesTarget = ({ set }: UpdateChange) => TARGETS.some((name) => name in set);

/**
 * What a request does beyond the values that it writes. That depends on parts which it leaves alone, and which other
 * proposals can change meanwhile, so it is read when the request is planned and again just before it is sent.
 */
export async function effectsOf(
  deps: Deps,
  account: ConnectedAccount,
  client: AccountClient,
  { entity, budgets, changes }: Pick<PlanRow, 'entity' | 'budgets'> & { changes: Change[] },
): Promise<Effects> {
  const atomic = atomicOf(client);
  const updates = changes.filter((change) => change.action === 'update');
  const refs = updates.flatMap((change) => {
    const { kind, id } = change;
    if (kind === 'campaign') return movesDates(change) ? ({ type: kind, id } as const) : [];
    return kind === 'ad_group' && movesTarget(change) ? ({ type: kind, id } as const) : [];
  });
  const listIds = changes.flatMap((change) => (change.kind === 'list_keyword' && valuesOf(change).listId) || []);
  const [read, listUses, negatives, unplaced] = await Promise.all([
    refs.length > 0 ? client.readMany?.(refs) : [],
    atomic.list(
      'campaign_list',
      'listId',
      listIds.filter((id) => !isNewId(id)),
    ),
    negativeImpact(deps, account, atomic, changes),
    lastLocations(atomic, changes),
  ]);

  const now = deps.clock.now();
  const live = indexBy(
    (read ?? []).flatMap((one) => one ?? []),
    ({ type, id }) => `${type}:${id}`,
  );
  const liveOf = ({ kind, id }: Change) => live.get(`${kind}:${id}`);
  const dated = updates.filter(movesDates);
  const totals = dated.flatMap((change) => totalBudget(change, liveOf(change), account.timeZone, now));
  const targets = updates.flatMap((change) => targetMoves(change, liveOf(change)));
  const listUsers = listUses.flatMap(({ values }) => values.campaignId ?? []);
  return {
    facts: {
      entity: { ...entity, parentIds: unique([...entity.parentIds, ...listUsers]) },
      budgets: dated.length > 0 ? totals : budgets,
      targets: targets.length > 0 ? targets : undefined,
      negatives,
    },
    hazards: [...unplaced, ...dated.flatMap((change) => restart(change, liveOf(change), now))],
  };
}

/** Without a location, a campaign shows in the whole world. */
async function lastLocations(atomic: Atomic, changes: Change[]): Promise<Fault[]> {
  const isPlace = ({ placeId, type, negative }: Values) => !negative && Boolean(placeId || type === 'proximity');
  const parentOf = (values: Values) => values.adGroupId ?? values.campaignId ?? '';
  const places = changes.filter((change) => isPlace(valuesOf(change)));
  const given = new Set(places.flatMap((change) => (change.action === 'create' ? parentOf(change.set) : [])));
  const removals = places.filter(
    (change) => change.action === 'remove' && !change.wasWorldwide && !given.has(parentOf(change.expect)),
  );
  const gone = new Set(removals.map(({ id }) => id));
  const faults = [...groupBy(removals, ({ kind }) => kind)].map(async ([kind, own]) => {
    const byParent = indexBy(own, (change) => parentOf(valuesOf(change)));
    const there = await atomic.list(kind, KINDS[kind].parent ?? 'campaignId', [...byParent.keys()]);
    for (const { id, values } of there) if (isPlace(values) && !gone.has(id)) byParent.delete(parentOf(values));
    return [...byParent.values()].map(({ path, owner }) => ({
      path: path.replace(/\[\d+\]$/, ''),
      message: `${owner} would have no location left, and so show in the whole world. Add the places that it should show in.`,
    }));
  });
  return (await Promise.all(faults)).flat();
}

/** Policy judges the starting of a budget when a campaign is resumed. */
function restart(change: UpdateChange, live: LiveEntity | undefined, now: Date): Fault[] {
  const { status, endAt } = live?.fields ?? {};
  if (!('endsAt' in change.set) || status !== 'active' || !endAt || new Date(endAt) > now) return [];
  const message = `${change.owner} has ended, so this would start it spending. Pause it, move its end, and then resume it.`;
  return [{ path: pathOf(change, 'endsAt'), message }];
}

/** A total budget is spread over the days that are left, so moving a date changes what it can spend in a day. */
function totalBudget({ set }: UpdateChange, live: LiveEntity | undefined, timeZone: string, now: Date): BudgetFact[] {
  if (!live?.fields.lifetimeBudget) return [];
  const [startAt, endAt] = [set.startsAt, set.endsAt].map((time) => instantOf(time ?? undefined, timeZone));
  const moved = { ...live, fields: { ...live.fields, ...(startAt && { startAt }), ...(endAt && { endAt }) } };
  const [before, after] = [live, moved].map((entity) => budgetsOf(entity, {}, now, () => false)[0]);
  return before && after ? [{ ...before, dailyAfter: after.daily }] : [];
}

/** An ad group without a target of its own bids by its campaign's. A first target has nothing to be measured against. */
function targetMoves({ id, owner, expect, set }: UpdateChange, adGroup: LiveEntity | undefined): TargetMove[] {
  return TARGETS.filter((name) => name in set).flatMap((name) => {
    const [before = '0', after = '0'] = [expect[name], set[name]].map((own) => {
      const target = own || adGroup?.campaign?.fields[name] || 0;
      return typeof target === 'number' ? String(fromMajor(target)) : target;
    });
    return before === '0' ? [] : { id, owner, name, before, after };
  });
}
