import { randomUUID } from 'node:crypto';
import { faultsIn } from '../../../domain/campaigns/google-ads/limits.js';
import { assetUses, mediaFaults } from '../../../domain/campaigns/google-ads/media.js';
import type { Part } from '../../../domain/campaigns/google-ads/parts.js';
import {
  type Change,
  type Fault,
  goesRoundPolicy,
  isTopmost,
  refuseFaults,
  valuesOf,
} from '../../../domain/changes/atomic.js';
import { additionsTo, driftIn, mismatchesIn } from '../../../domain/changes/atomic-checks.js';
import { inverseChanges } from '../../../domain/changes/atomic-inverse.js';
import { type Names, Wording } from '../../../domain/changes/atomic-preview.js';
import type { AtomicStep, BudgetFact, Plan, PlanRow } from '../../../domain/changes/plan.js';
import { accountOfRow } from '../../../domain/changes/update-row.js';
import { indexBy, unique } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import type { Atomic } from '../../../providers/atomic.js';
import type { AccountClient } from '../../../providers/platform.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import type { StepRecord } from '../../../store/changes/steps.js';
import { allowanceOf, openAccount, platformOf } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';
import { type Effects, effectsOf } from '../atomic-effects.js';
import { atomicOf, findParts } from '../find-parts.js';

export interface AtomicRequest {
  title: string;
  /** What the row is about. Policy protects by `parentIds`, so they name everything else that the changes touch. */
  entity: PlanRow['entity'];
  changes: Change[];
  names?: Names;
  notes?: string[];
  budgets?: BudgetFact[];
  /** What the planner found wrong with its input, to be reported with the rest. */
  faults?: Fault[];
}

/** The reads and the validation that go with the send. */
const OPERATIONS_AROUND_A_SEND = 20;

/** Checks the changes here, against the account, and with the platform, and makes them the one row of a plan. */
export async function planAtomic(deps: Deps, account: ConnectedAccount, request: AtomicRequest): Promise<Plan> {
  const { changes } = request;
  const client = openAccount(deps, account, 'read');
  const atomic = atomicOf(client);
  const uses = assetUses(changes);
  const assetIds = uses.map(({ assetId }) => assetId);
  const [assets, audiences, findings, { facts, hazards }] = await Promise.all([
    atomic.list('asset', 'id', assetIds),
    audienceNames(atomic, changes),
    findParts(atomic, changes),
    effectsOf(deps, account, client, { ...request, budgets: request.budgets ?? [] }),
  ]);
  const names = { ...namesOf(assets, changes), ...audiences, ...request.names };
  refuseFaults([
    ...(request.faults ?? []),
    ...hazards,
    ...faultsIn(changes, account),
    ...mediaFaults(
      uses,
      indexBy(assets, ({ id }) => id),
    ),
    ...driftIn(changes, findings, new Wording(account.currency, names)),
  ]);
  // A simulated account's images have made-up addresses, which the review page must not fetch.
  const pictures = (account.baseUrl ? [] : assets).flatMap(({ id, values }) =>
    values.imageUrl ? [[id, values.imageUrl]] : [],
  );
  return validated(deps, account, client, { ...request, names }, facts, Object.fromEntries(pictures));
}

function namesOf(assets: Part[], changes: Change[]): Names {
  const created = changes.flatMap((change) => (change.action === 'create' ? { ...change, values: change.set } : []));
  return Object.fromEntries(
    [...assets, ...created].flatMap(({ kind, id, values: { name, youtubeId, text } }) => {
      if (kind === 'negative_list') return [[`listId:${id}`, name ?? id]];
      return kind === 'asset' ? [[`assetId:${id}`, youtubeId ? `youtu.be/${youtubeId}` : (name ?? text ?? id)]] : [];
    }),
  );
}

/** The audiences that changes give by id, so that an approver can tell what they are. */
async function audienceNames(atomic: Atomic, changes: Change[]): Promise<Names> {
  const idsOf = (name: 'userListId' | 'audienceId') => changes.flatMap((change) => valuesOf(change)[name] ?? []);
  const [lists, audiences] = await Promise.all([
    atomic.names('userListId', idsOf('userListId')),
    atomic.names('audienceId', idsOf('audienceId')),
  ]);
  return { ...lists, ...audiences };
}

async function validated(
  deps: Deps,
  account: ConnectedAccount,
  client: AccountClient,
  { title, changes, names, notes = [] }: Omit<AtomicRequest, 'entity'>,
  facts: Effects['facts'],
  pictures?: AtomicStep['pictures'],
): Promise<Plan> {
  const atomic = atomicOf(client);
  if (changes.every(({ action }) => action === 'check'))
    throw new Refusal('no_change', 'The account is already as this asks, so there is nothing to propose.');
  refuseFaults(
    changes.flatMap((change) => {
      const message = goesRoundPolicy(change);
      return message ? { path: change.path, message } : [];
    }),
  );
  const faults = await atomic.validate(changes, `countersign_${randomUUID()}`);
  if (faults !== 'already_applied') refuseFaults(faults, 'platform_refused');

  const cost = atomic.costOf(changes);
  const most = (await allowanceOf(deps, account, 'change')) - OPERATIONS_AROUND_A_SEND;
  if (cost > most) {
    const { remedy = '' } = platformOf(deps, account.platform).limits;
    const size = `This takes ${cost} operations, and the quota has room for ${most} at a time. Split it.`;
    throw new Refusal('too_large', `${size} ${remedy}`.trim());
  }
  const row: PlanRow = {
    id: 'r1',
    account: accountOfRow(account),
    ...facts,
    dependsOn: [],
    steps: [{ id: 'r1', op: 'atomic', type: facts.entity.type, set: {}, title, changes, names, pictures }],
    evidence: null,
  };
  return { version: 1, title, rows: [row], notes };
}

/** The same changes, checked afresh. */
export async function planAtomicAgain(
  deps: Deps,
  account: ConnectedAccount,
  plan: Plan,
  row: PlanRow,
  step: AtomicStep,
): Promise<Plan> {
  const again = await planAtomic(deps, account, {
    ...step,
    entity: row.entity,
    budgets: row.budgets,
    notes: plan.notes,
  });
  return { ...again, notes: unique(again.notes), build: plan.build };
}

const MOST_REASONS = 5;

/** All of it is taken back or none, and only while the account shows all of it as it was written. */
export async function planAtomicUndo(
  deps: Deps,
  account: ConnectedAccount,
  { row, step, record }: { row: PlanRow; step: AtomicStep; record: StepRecord },
): Promise<Plan> {
  const client = openAccount(deps, account, 'read');
  const findings = await findParts(atomicOf(client), step.changes, record.made ?? {}, isTopmost);
  const moved = [
    ...mismatchesIn(step.changes, findings, new Wording(account.currency, step.names)),
    ...additionsTo(findings),
  ];
  if (moved.length > 0) {
    const why = moved.slice(0, MOST_REASONS).map(({ message }) => message);
    const remedy = 'Undo the later changes first, or propose what you want instead.';
    throw new Refusal('changed_since', `It was changed on the platform after this action. ${why.join(' ')} ${remedy}`);
  }
  const changes = inverseChanges(step.changes, findings);
  const entity = {
    ...row.entity,
    id: row.entity.id ?? (record.resultId || null),
    parentIds: [...row.entity.parentIds, ...Object.values(findings.made)],
  };
  const { facts, hazards } = await effectsOf(deps, account, client, { entity, budgets: [], changes });
  refuseFaults(hazards, 'changed_since');
  const removals = changes.filter((change) => change.action === 'remove');
  const notes = unique([
    ...(removals.some(({ contents, kind }) => contents || kind === 'ad')
      ? ['Google Ads cannot bring back what this removes. It would have to be built again.']
      : []),
    ...removals.flatMap(({ wasWorldwide, owner }) =>
      wasWorldwide
        ? `${owner} showed in the whole world before, and will again unless it has been given other places.`
        : [],
    ),
  ]);
  return validated(deps, account, client, { title: `Undo: ${step.title}`, changes, names: step.names, notes }, facts);
}
