import { ENTITY_LEVELS, type LiveEntity, NO_RELATIVES } from '../../../domain/campaigns/entity.js';
import { describeDifferences } from '../../../domain/campaigns/fields.js';
import { isBeingReviewed, mismatchesOf } from '../../../domain/changes/checks.js';
import { typeOf } from '../../../domain/changes/plan.js';
import { indexBy, present } from '../../../domain/collections.js';
import type { Reason } from '../../../domain/refusal.js';
import { backOff, earliest, HOUR, later, SECOND } from '../../../domain/time.js';
import { inWaves } from '../../../domain/waves.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import type { Video } from '../../../providers/uploads.js';
import { listEntities, saveEntities } from '../../../store/campaigns/entities.js';
import type { StepPatch } from '../../../store/changes/steps.js';
import { readEntity } from './reads.js';
import { ended, type Moved, move, retryTime, type Task } from './task.js';
import { failureOf, nextLookAtVideo, STILL_PROCESSING } from './videos.js';

export const REVIEW_WITHIN_MS = 48 * HOUR;

/** What a read of a step's result found. It can be made while the receipt is still being committed. */
export type ReadBack = { readAt: Date } & (
  | { live: LiveEntity | null }
  | { video: Video | null }
  | { error: PlatformError }
);

export async function readBack({ deps, lane, step }: Task, id: string): Promise<ReadBack> {
  const [type, client, readAt] = [typeOf(step), lane.client('urgent'), deps.clock.now()];
  const read = async () =>
    type === 'video'
      ? { video: await present(client.uploads, 'uploads').readVideo(id) }
      : { live: await readEntity(client, { type, id }) };
  const found = await attempt(read());
  return found instanceof PlatformError ? { readAt, error: found } : { readAt, ...found };
}

/** Reads the entity that the receipt names, and holds it to what the step had to leave. */
export async function verifyStep(task: Task, inHand?: ReadBack): Promise<Moved> {
  const { deps, lane, record } = task;
  const id = present(record.resultId, 'result of an applied step');
  const found = inHand ?? (await readBack(task, id));
  if ('error' in found) return move(task, afterFailedRead(task, found.error));
  if ('video' in found && found.video) {
    if (found.video.thumbnailUrl) lane.thumbnails.set(id, found.video.thumbnailUrl);
    return move(task, verdictOnVideo(task, found.video));
  }
  if ('live' in found && found.live) {
    const { live, readAt } = found;
    if (ENTITY_LEVELS.some((level) => level === live.type)) await mirror({ task, live, readAt });
    return move(task, verdictOn(task, live));
  }
  const reason = { code: 'not_shown', message: 'The platform does not show it.' };
  return move(task, checkAgain(task, reason, deps.timing.searchMs));
}

export function afterFailedRead(task: Task, error: PlatformError): StepPatch {
  const patience = error.permanent ? task.deps.timing.searchMs : REVIEW_WITHIN_MS;
  return checkAgain(task, error.reason, patience, retryTime(task, error, appliedAt(task)));
}

/** Keeps the lists that only a sync reads, such as keywords. */
export const mirror = inWaves<{ task: Task; live: LiveEntity; readAt: Date }, void>(
  ({ task }) => task.lane,
  async (wave) => {
    const { deps, account } = wave[0].task;
    const keyOf = ({ type, id }: { type: string; id: string }) => `${type}:${id}`;
    const ids = wave.map(({ live }) => live.id);
    const known = indexBy(await listEntities(deps.db, { accountIds: [account.id], ids }), keyOf);
    const merged = wave.map(({ live }) => ({
      ...live,
      ...NO_RELATIVES,
      fields: { ...known.get(keyOf(live))?.fields, ...live.fields },
    }));
    // With an earlier time, a sync that began before one of these writes could count as newer.
    await saveEntities(deps.db, account.id, merged, new Date(Math.max(...wave.map(({ readAt }) => Number(readAt)))));
    return [];
  },
);

/** A video stays `applied` until it is ready, so its ads wait for it. */
function verdictOnVideo(task: Task, video: Video): StepPatch {
  if (video.state === 'ready') return ended('verified', null);
  if (video.state === 'failed') return ended('failed', failureOf(video));
  const nextLook = nextLookAtVideo(appliedAt(task), task.deps.clock.now());
  return { ...checkAgain(task, STILL_PROCESSING, REVIEW_WITHIN_MS, nextLook), entityLock: null };
}

const appliedAt = ({ record }: Task) => present(record.appliedAt, 'time of an applied step');

function verdictOn(task: Task, live: LiveEntity): StepPatch {
  const { deps, step, fields, account } = task;
  // Once a read has shown the write, a difference is someone's later edit.
  const wrong = task.record.state === 'processing' ? [] : mismatchesOf(fields, live.fields, deps.clock.now());
  if (wrong.length > 0) {
    const message = `Reading it back shows that ${describeDifferences(wrong, fields, live.fields, account.currency)}.`;
    return checkAgain(
      task,
      { code: 'mismatch', message },
      live.review === 'processing' ? REVIEW_WITHIN_MS : deps.timing.searchMs,
    );
  }
  if (isBeingReviewed(step, live)) {
    const reason = { code: 'in_review', message: `The platform still reports ${live.effectiveStatus}.` };
    return { state: 'processing', ...checkAgain(task, reason, REVIEW_WITHIN_MS), entityLock: null };
  }
  const issues = live.issues.join(' ');
  if (live.review === 'disapproved') {
    const reason = { code: 'disapproved', message: `The platform disapproved the ad. ${issues}`.trim() };
    return ended(step.op === 'create' ? 'unverified' : 'verified', reason);
  }
  return ended('verified', issues ? { code: 'platform_issues', message: `The platform reports: ${issues}` } : null);
}

/** Reads can lag a write, so a step is only given up once `patienceMs` have passed since it was applied. */
export function checkAgain(task: Task, reason: Reason, patienceMs: number, notBefore?: Date): StepPatch {
  const now = task.deps.clock.now();
  const since = appliedAt(task);
  const giveUpAt = later(since, patienceMs);
  if (now >= giveUpAt) return ended('unverified', reason);
  const dueAt = earliest([notBefore ?? backOff(since, now, SECOND / 2, HOUR), giveUpAt]);
  // A pause must not queue for long behind a write that will not show.
  return { reason, dueAt, ...(dueAt > later(since, task.deps.timing.settleMs) && { entityLock: null }) };
}
