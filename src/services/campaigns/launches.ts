import type { EntityType } from '../../domain/campaigns/entity.js';
import { isEntityKind } from '../../domain/campaigns/google-ads/parts.js';
import { type AtomicStep, typeOf } from '../../domain/changes/plan.js';
import { type StepState, wasNotApplied } from '../../domain/changes/status.js';
import { indexBy, present } from '../../domain/collections.js';
import { isUuid } from '../../domain/text.js';
import { type DraftHead, listDrafts } from '../../store/campaigns/drafts.js';
import { listEntities } from '../../store/campaigns/entities.js';
import { listAttempts, listCreations } from '../../store/campaigns/launches.js';
import type { Proposal } from '../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../store/changes/steps.js';
import type { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';

/** Every attempt to build one description. */
export interface LaunchHistory {
  /** The earliest first. */
  attempts: Proposal[];
  latest: Proposal;
  accountId: string;
  draft?: DraftHead;
}

/** An upload, campaign, ad set or ad of a launch. */
export interface LaunchItem {
  type: EntityType;
  name: string;
  id: string | null;
  state: StepState;
  reason?: string;
  /** It has no ads, and shows its assets itself. */
  isAssetGroup?: boolean;
  /** On a copy of what was paused. */
  staysPaused?: boolean;
}

/** Takes the id of any attempt, or of the draft. Nothing tells another's launch from none. */
export async function findLaunch({ db }: Deps, reach: Reach, id: string): Promise<LaunchHistory | undefined> {
  const [named] = await listDrafts(db, { accountIds: reach.ids, ids: [id] });
  const actionId = named ? named.actionId : id;
  const attempts = actionId && isUuid(actionId) ? await listAttempts(db, actionId) : [];
  const [first, latest] = [attempts[0], attempts.at(-1)];
  const accountId = first?.accountIds[0];
  if (!first || !(first.plan.launch ?? first.plan.build) || !latest || !accountId || !reach.covers(first.accountIds))
    return undefined;
  const draft = named ?? (await listDrafts(db, { accountIds: [accountId], actionIds: [first.id] }))[0];
  return { attempts, latest, accountId, draft };
}

const outcomeOf = ({ resultId, state, reason }: StepRecord) => ({ id: resultId, state, reason: reason?.message });

function builtBy({ changes }: AtomicStep, record: StepRecord, staysPaused: string[]): LaunchItem[] {
  return changes.flatMap((change): LaunchItem | [] => {
    const { kind, id } = change;
    if (change.action !== 'create' || !isEntityKind(kind)) return [];
    const { name, headlines, adGroupId } = change.set;
    return {
      ...outcomeOf(record),
      type: kind === 'asset_group' ? 'ad_group' : kind,
      name: name ?? headlines?.[0]?.text ?? '',
      id: record.made?.[id] ?? null,
      isAssetGroup: kind === 'asset_group',
      staysPaused: staysPaused.some((paused) => paused === id || paused === adGroupId),
    };
  });
}

/** What the earlier attempts made, what the latest took over from other launches, and all that it set out to make. */
export async function itemsOf({ db }: Deps, { attempts, latest, accountId }: LaunchHistory): Promise<LaunchItem[]> {
  const reused = attempts.flatMap(({ plan }) => plan.launch?.reused ?? []);
  const ids = reused.map(({ id }) => id);
  const [steps, creations, mirrored] = await Promise.all([
    listSteps(
      db,
      attempts.map(({ id }) => id),
    ),
    ids.length > 0 ? listCreations(db, accountId, ids) : [],
    ids.length > 0 ? listEntities(db, { accountIds: [accountId], ids }) : [],
  ]);
  const records = indexBy(steps, ({ proposalId, id }) => `${proposalId} ${id}`);
  const own = attempts.flatMap((attempt) =>
    attempt.plan.rows.flatMap(({ entity, steps }) =>
      steps.flatMap((step): LaunchItem | LaunchItem[] => {
        const record = present(records.get(`${attempt.id} ${step.id}`), 'record of a step');
        if (attempt !== latest && (!record.resultId || wasNotApplied(record.state))) return [];
        return step.op === 'atomic'
          ? builtBy(step, record, attempt.plan.build?.staysPaused ?? [])
          : { type: typeOf(step), name: entity.name, ...outcomeOf(record) };
      }),
    ),
  );
  const made = indexBy(creations, ({ resultId }) => resultId);
  const known = indexBy(mirrored, ({ id }) => id);
  const taken = reused.flatMap(({ type, id }) => {
    const record = made.get(id);
    return record ? { type, name: known.get(id)?.fields.name ?? id, ...outcomeOf(record) } : [];
  });
  const all = [...taken, ...own];
  return [...indexBy(all, (item) => (item.id ? `${item.type} ${item.id}` : item)).values()];
}
