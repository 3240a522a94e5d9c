import { afterPausing, type EntityRef, type LiveEntity, nounOn } from '../../../domain/campaigns/entity.js';
import type { Fields } from '../../../domain/campaigns/fields.js';
import type { HasActiveAds } from '../../../domain/changes/budget-facts.js';
import type { Plan, PlanRow } from '../../../domain/changes/plan.js';
import { rowTitle } from '../../../domain/changes/preview.js';
import type { Times } from '../../../domain/changes/schedule.js';
import { scheduledRow } from '../../../domain/changes/scheduled-row.js';
import { canRaiseSpend, resumes } from '../../../domain/changes/spend.js';
import { updateRow } from '../../../domain/changes/update-row.js';
import { groupBy, unique } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { plural } from '../../../domain/text.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { listActiveAds } from '../../../store/campaigns/entities.js';
import { openAccount } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';
import { evidenceFor } from './evidence.js';
import { crowdedOut, noRoomFor } from './google-search-ads.js';
import { readLive } from './live-entities.js';

export interface UpdateRequest {
  account: ConnectedAccount;
  target: EntityRef;
  /** The fields to set, given the entity as it is now. It may refuse. */
  set: (entity: LiveEntity) => Fields;
  /** A pause may use the quota that other reads must leave. */
  urgent?: boolean;
  /** Adds the steps that the update needs first. */
  complete?: (row: PlanRow) => PlanRow;
  times?: Times;
}

/** A request for values that do not depend on what is there now. */
export const setting = (account: ConnectedAccount, target: EntityRef, fields: Fields): UpdateRequest => ({
  account,
  target,
  set: () => fields,
  urgent: fields.status === 'paused',
});

/** For each request, in order, its row or why there can be none. Every entity is read from its platform. */
export async function planUpdateRows(deps: Deps, requests: UpdateRequest[]): Promise<(PlanRow | Refusal)[]> {
  const results: (PlanRow | Refusal)[] = [];
  const numbered = requests.map((request, index) => ({ ...request, index }));
  const planAccount = async ([account, group]: [ConnectedAccount, typeof numbered]) => {
    const client = openAccount(deps, account, group.every((request) => request.urgent) ? 'urgent' : 'read');
    const entities = await readLive(
      client,
      group.map((request) => request.target),
    );
    const found = entities.filter((entity) => entity !== null);
    const [evidence, hasActiveAds] = await Promise.all([
      evidenceFor(deps, account, found),
      activeAdsAround(deps, account, found),
    ]);
    const pausedIds = group.filter(({ urgent }) => urgent).map(({ target }) => target.id);
    const resumedAt = new Map<LiveEntity, number>();
    group.forEach(({ index, target, set, urgent, complete = (row) => row, times = {} }, position) => {
      try {
        const live = entities[position];
        if (!live) throw notFound(account, target);
        // Pauses go first, so a resume may be what starts a shared budget again.
        const entity = urgent ? live : afterPausing(live, pausedIds);
        const now = deps.clock.now();
        const plan = (found: LiveEntity, fields: Fields) =>
          updateRow(`r${index + 1}`, account, found, fields, { now, hasActiveAds });
        const row = complete({ ...plan(entity, set(entity)), evidence: evidence.get(entity.id) ?? null });
        results[index] = scheduledRow(row, times, { entity, plan, now, timeZone: account.timeZone });
        // By a later start, other changes may have made room.
        if (resumes(row) && !times.start) resumedAt.set(live, index);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        results[index] = error;
      }
    });
    const crowded = await crowdedOut(client, [...resumedAt.keys()], pausedIds);
    for (const [ad, index] of resumedAt) if (crowded.includes(ad)) results[index] = noRoomFor(ad);
  };
  await Promise.all([...groupBy(numbered, (request) => request.account)].map(planAccount));
  return results;
}

/** From the mirror, since a live read of every ad would cost more quota than the change itself. */
async function activeAdsAround({ db }: Deps, account: ConnectedAccount, entities: LiveEntity[]): Promise<HasActiveAds> {
  const ads = await listActiveAds(db, account.id, unique(entities.map(({ id, fields }) => fields.campaignId ?? id)));
  const [byCampaign, byAdGroup] = [groupBy(ads, (ad) => ad.campaignId), groupBy(ads, (ad) => ad.adGroupId)];
  return (ownerId, exceptId) =>
    (byCampaign.get(ownerId) ?? byAdGroup.get(ownerId) ?? []).some(
      ({ id, adGroupId }) => id !== exceptId && adGroupId !== exceptId,
    );
}

const notFound = (account: ConnectedAccount, { type, id }: EntityRef) =>
  new Refusal(
    'entity_not_found',
    `"${account.name}" has no ${nounOn(account.platform, type)} ${id}. Check entityId and entityType with campaigns_structure.`,
  );

export async function planUpdate(deps: Deps, request: UpdateRequest): Promise<Plan> {
  const results = await planUpdateRows(deps, [request]);
  for (const result of results) if (result instanceof Refusal) throw result;
  return planOf(rowsIn(results));
}

export const rowsIn = (results: (PlanRow | Refusal)[]): PlanRow[] =>
  results.filter((result): result is PlanRow => !(result instanceof Refusal));

export function planOf(rows: PlanRow[], notes: string[] = [], asked: { account: { id: string } }[] = []): Plan {
  // A resume checks the budgets of others that it would start, so those are raised or resumed after it, not under it.
  const resuming = rows.filter(resumes);
  const ordered = rows.map((row) => {
    const { id, parentIds } = row.entity;
    if (!canRaiseSpend(row) || !row.budgets.some(({ ownerId }) => ownerId === id)) return row;
    const checksIt = ({ entity, budgets }: PlanRow) =>
      entity.id !== id && (entity.id === parentIds[0] || budgets.some(({ ownerId }) => ownerId === id));
    return { ...row, dependsOn: resuming.filter(checksIt).map((other) => other.id) };
  });
  const [first] = rows;
  const accounts = new Set(rows.map((row) => row.account.id)).size;
  const title =
    first && rows.length === 1 ? rowTitle(first) : `${plural(rows.length, 'change')} in ${plural(accounts, 'account')}`;
  return { version: 1, title, rows: ordered, notes, notedAccountIds: unique(asked.map(({ account }) => account.id)) };
}
