import { describeEntity, type LiveEntity } from '../../../domain/campaigns/entity.js';
import { describeFaults, entitiesOf, keywordsAfter } from '../../../domain/changes/atomic.js';
import { mismatchesIn } from '../../../domain/changes/atomic-checks.js';
import { Wording } from '../../../domain/changes/atomic-preview.js';
import type { AtomicStep } from '../../../domain/changes/plan.js';
import { indexBy, present } from '../../../domain/collections.js';
import { abridged } from '../../../domain/text.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import { listEntities } from '../../../store/campaigns/entities.js';
import type { StepPatch } from '../../../store/changes/steps.js';
import { atomicOf, findParts } from '../find-parts.js';
import { resultOf } from './atomic.js';
import { ended, type Moved, move, type Task } from './task.js';
import { afterFailedRead, checkAgain, mirror, REVIEW_WITHIN_MS } from './verify.js';

/** Reads back every part that the request wrote, then waits for the review of its new ads. */
export async function verifyAtomic(task: Task, step: AtomicStep): Promise<Moved> {
  const patch = await attempt(verdictOn(task, step));
  return move(task, patch instanceof PlatformError ? afterFailedRead(task, patch) : patch);
}

async function verdictOn(task: Task, step: AtomicStep): Promise<StepPatch> {
  const { deps, lane, record, account } = task;
  const client = lane.client('urgent');
  const readAt = deps.clock.now();
  const readEntities = async (made: NonNullable<typeof record.made>) =>
    present(await client.readMany?.(await withDescendants(task, entitiesOf(step.changes, made))), 'entities').filter(
      (entity) => entity !== null,
    );
  // Once a read has shown the write, a difference is someone's later edit.
  const isShown = record.state === 'processing';
  const [findings, readEarly] = await Promise.all([
    isShown ? undefined : findParts(atomicOf(client), step.changes, record.made ?? {}, () => false),
    record.made && readEntities(record.made),
  ]);
  const made = findings?.made ?? record.made ?? {};
  const wrong = findings ? mismatchesIn(step.changes, findings, new Wording(account.currency, step.names)) : [];
  const resultId = resultOf(task, step, made);
  if (wrong.length > 0) {
    const message = `Reading it back shows otherwise.\n${describeFaults(wrong, 5)}`;
    return { resultId, ...checkAgain(task, { code: 'mismatch', message }, deps.timing.searchMs) };
  }

  const entities = readEarly ?? (await readEntities(made));
  const ids = entities.map(({ id }) => id);
  const known = indexBy(await listEntities(deps.db, { accountIds: [account.id], ids }), ({ id }) => id);
  const listsOf = isShown ? () => ({}) : keywordsAfter(step.changes, made);
  const complete = (live: LiveEntity) => ({
    ...live,
    fields: { ...live.fields, ...listsOf(live, known.get(live.id)) },
  });
  await Promise.all(entities.map((live) => mirror({ task, live: complete(live), readAt })));
  const created = new Set(Object.values(made));
  return { resultId, made, ...afterReview(task, entities, created) };
}

/** What lay under something removed is removed too, and the mirror must hear of it. */
async function withDescendants({ deps, account }: Task, refs: ReturnType<typeof entitiesOf>) {
  const removed = new Set(refs.filter(({ isRemoved }) => isRemoved).map(({ id }) => id));
  if (removed.size === 0) return refs;
  const all = await listEntities(deps.db, { accountIds: [account.id] });
  return [
    ...refs,
    ...all.filter(({ fields }) => removed.has(fields.campaignId ?? '') || removed.has(fields.adGroupId ?? '')),
  ];
}

function afterReview(task: Task, entities: LiveEntity[], created: Set<string>): StepPatch {
  const live = entities.filter(({ fields }) => fields.status !== 'deleted');
  const pending = live.filter(({ id, review }) => review === 'pending' && created.has(id));
  if (pending.length > 0) {
    const message = `All of it is there. The platform is still reviewing ${abridged(pending.map(describeEntity), 3)}.`;
    return {
      state: 'processing',
      ...checkAgain(task, { code: 'in_review', message }, REVIEW_WITHIN_MS),
      entityLock: null,
    };
  }
  const verdicts = live
    .filter(({ review }) => review === 'disapproved')
    .map((entity) => `${describeEntity(entity)}. ${entity.issues.join(' ')}`.trim());
  const message = `The platform disapproved ${abridged(verdicts, 3)}`;
  return ended('verified', verdicts.length > 0 ? { code: 'disapproved', message } : null);
}
