import type { Step } from '../../domain/automations/definition.js';
import { presentFound } from '../../domain/automations/presenting.js';
import { closedGate, type Found } from '../../domain/automations/reading.js';
import { type RunStatus, type StepOutcome, wentWrong } from '../../domain/automations/run.js';
import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { firstLines } from '../../domain/text.js';
import { later, MINUTE, SECOND } from '../../domain/time.js';
import { PlatformError } from '../../providers/platform-error.js';
import { findAutomation } from '../../store/automations/automations.js';
import { appendOutcome, findRun, type Run, updateRun } from '../../store/automations/runs.js';
import { heldSince } from '../../store/installation/restores.js';
import { findOpenSyncJob } from '../../store/reporting/sync-jobs.js';
import type { Deps } from '../deps.js';
import { requestSync } from '../reporting/sync.js';
import { authorOf } from './authority.js';
import { type Commit, outcomeOf, type StepContext } from './context.js';
import { isADayBehind, isFresh } from './freshness.js';
import { sendMessage } from './message-step.js';
import { askModel, MODEL_WITHIN_MS, modelIsIdle } from './model-step.js';
import { proposeChanges } from './propose-step.js';
import { type Territory, territoryOf } from './scope.js';
import { evaluate } from './sources/index.js';
import { announceStop } from './stop-notice.js';

/** How long a run waits for a sync, or for a platform that is failing, before it goes on without. */
const PATIENCE_MS = 10 * MINUTE;
const GIVE_UP_AFTER_MS = 60 * MINUTE;
const ON_TIME_MS = 15 * MINUTE;
const ROWS_KEPT = 10;

/** Disabled automations, deleted channels and removed members may have come back with the data, so not even a message goes out. */
const UNDER_HOLD =
  'The database was restored from a backup, so no automation runs until an operator runs `countersign resume`.';

/** Another attempt at the same run has recorded this step. */
class Overtaken extends Error {}

/** Does what is left of a run. Returns the wait before it should be called again, or null when the run has ended. */
export async function advanceRun(deps: Deps, runId: string, stop: AbortSignal): Promise<number | null> {
  const { db, clock } = deps;
  const run = await findRun(db, runId);
  if (!run || run.finishedAt) return null;
  const age = Number(clock.now()) - Number(run.createdAt);
  if (age > GIVE_UP_AFTER_MS)
    return end(deps, run, 'failed', "It did not finish within an hour. The server's log may say why.");
  const waitMs = await takeSteps(deps, run, age < PATIENCE_MS, stop).catch((error) => {
    if (error instanceof Overtaken || (error instanceof Refusal && error.temporary)) return SECOND;
    if (error instanceof PlatformError) return Math.min(PATIENCE_MS, error.details.retryAfterMs ?? MINUTE);
    throw error;
  });
  if (waitMs !== null) await updateRun(db, runId, { dueAt: later(clock.now(), waitMs) });
  return waitMs;
}

async function end({ db, clock }: Deps, run: Run, status: RunStatus, said: string): Promise<null> {
  const detail = [said, run.detail].filter(Boolean).join(' ');
  await updateRun(db, run.id, { status, detail, dueAt: null, finishedAt: clock.now() });
  return null;
}

/** Asked before every step, since an automation or its author can change while it runs. */
async function standingOf(deps: Deps, run: Run) {
  const automation = await findAutomation(deps.db, run.automationId);
  if (automation?.revision !== run.revision || (run.scheduledFor && !automation.nextRunAt))
    return end(deps, run, 'skipped', 'The automation was edited, disabled or deleted before this run had finished.');
  if (await heldSince(deps.db)) return end(deps, run, 'blocked', UNDER_HOLD);
  const author = await authorOf(deps, automation);
  if ('code' in author) {
    await announceStop(deps, automation, author);
    return end(deps, run, 'blocked', author.message);
  }
  return { automation, author, territory: await territoryOf(deps, run.workspaceId, author, automation.definition) };
}

/** After an outage or an account's midnight, a run and the sync that it needs are due at the same moment. */
async function awaitsSync(deps: Deps, run: Run, { accounts }: Territory): Promise<boolean> {
  const now = deps.clock.now();
  const stale = accounts.filter((account) => !isFresh(account, now) || isADayBehind(account, now));
  const jobs = await Promise.all(
    stale.map(
      async (account) =>
        (await findOpenSyncJob(deps.db, account.id)) ?? (run.status === 'queued' && (await requestSync(deps, account))),
    ),
  );
  return jobs.some(Boolean);
}

async function takeSteps(deps: Deps, run: Run, canWait: boolean, stop: AbortSignal): Promise<number | null> {
  const { db, clock } = deps;
  const earlier = [...run.steps];
  const commit: Commit = async (transaction, outcome) => {
    if (!(await appendOutcome(transaction, run.id, [...earlier, outcome]))) throw new Overtaken();
    earlier.push(outcome);
  };
  const isOnTime = run.scheduledFor && clock.now() < later(run.scheduledFor, ON_TIME_MS);
  const at = (isOnTime && run.scheduledFor) || clock.now();
  let read: { found: Found[]; accountIds: string } | undefined;
  for (;;) {
    const standing = await standingOf(deps, run);
    if (!standing) return null;
    const { automation, territory } = standing;
    const step = automation.definition.steps[earlier.filter(({ hasMore }) => !hasMore).length];
    if (!step) return conclude(deps, run, read?.found ?? run.sources, earlier);
    const readsMirror = automation.definition.sources.some(({ type }) => type !== 'signals' && type !== 'store');
    const isWaiting = readsMirror && earlier.length === 0 && canWait && (await awaitsSync(deps, run, territory));
    await updateRun(db, run.id, { status: 'running', dueAt: later(clock.now(), MODEL_WITHIN_MS + MINUTE) });
    if (isWaiting) return 2 * SECOND;
    const accountIds = territory.accounts.map(({ id }) => id).join();
    if (read?.accountIds !== accountIds) {
      read = { found: await evaluate(deps, territory, automation.definition.sources), accountIds };
      await updateRun(db, run.id, { sources: JSON.stringify(read.found.map((one) => presentFound(one, ROWS_KEPT))) });
    }
    const context = { ...standing, found: read.found, earlier, at };
    await takeStep(deps, context, step, { key: `run:${run.id}:${earlier.length}`, canWait, stop }, commit);
  }
}

async function takeStep(
  deps: Deps,
  context: StepContext,
  step: Step,
  { key, canWait, stop }: { key: string; canWait: boolean; stop: AbortSignal },
  commit: Commit,
): Promise<void> {
  const closed = closedGate(step, context.found);
  if (closed) return commit(deps.db, outcomeOf(step, 'skipped', closed));
  try {
    if (step.type === 'message') return await sendMessage(deps, context, step, key, commit);
    if (step.type === 'propose') return await proposeChanges(deps, context, step, canWait, commit);
    return await commit(deps.db, modelIsIdle(context, step) ?? (await askModel(deps, context, step, stop)));
  } catch (error) {
    const isFinal =
      error instanceof PlatformError
        ? !stop.aborted && (error.permanent || !canWait)
        : error instanceof Refusal && !error.temporary;
    if (!isFinal) throw error;
    return commit(deps.db, outcomeOf(step, 'failed', (error as Error).message));
  }
}

function conclude(deps: Deps, run: Run, sources: { gaps: string[] }[], steps: StepOutcome[]): Promise<null> {
  const gaps = unique(sources.flatMap((source) => source.gaps));
  const isWhole = gaps.length === 0 && !steps.some((step) => wentWrong(step) || step.isIncomplete);
  const status = steps.every((step) => step.status === 'failed') ? 'failed' : isWhole ? 'succeeded' : 'partial';
  return end(deps, run, status, [...steps.map(({ detail }) => detail), ...firstLines(gaps, 3)].join(' '));
}
