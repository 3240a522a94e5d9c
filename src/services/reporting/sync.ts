import pLimit from 'p-limit';
import { type AdAccount, coverageOf } from '../../domain/access/account.js';
import { dayIn } from '../../domain/days.js';
import {
  completePart,
  firstProgress,
  lighten,
  periodToSync,
  restartPart,
  type SyncPart,
  type SyncProgress,
} from '../../domain/reporting/sync-parts.js';
import { later, msUntil, SECOND } from '../../domain/time.js';
import type { AccountClient, Page } from '../../providers/platform.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { type ConnectedAccount, findAccount, updateAccounts } from '../../store/access/accounts.js';
import { type StagedPage, saveStep } from '../../store/reporting/staging.js';
import {
  findOpenSyncJob,
  findSyncJob,
  queueSyncJob,
  type SyncJob,
  updateSyncJob,
} from '../../store/reporting/sync-jobs.js';
import { openAccount, platformOf } from '../access/account-client.js';
import { editsDueSince } from '../changes/collect-edits.js';
import type { Deps } from '../deps.js';
import { finishSync } from './publish.js';
import { mirrorSearchTerms, searchTermsDue } from './search-terms/mirror.js';

const CHUNK_MS = 20 * SECOND;
const MOST_FAILURES = 6;
/** About an hour of asking whether a report is ready. */
const MOST_POLLS = 125;
/** Figures come in small rows, and each page costs quota. */
const FIGURES_FOR_AN_ENTITY = 4;

/** Bounds the memory of a worker, however many large accounts it syncs at once. */
const largePages = pLimit(6);

/** What a sync does next. With a `detail` it waits, and says why. */
interface Move {
  progress: SyncProgress;
  page?: StagedPage;
  waitMs?: number;
  detail?: string;
}

export async function requestSync(deps: Deps, account: AdAccount): Promise<SyncJob> {
  const job = await queueSyncJob(deps.db, account, deps.clock.now());
  await deps.runs.wakeSync(job.id);
  return job;
}

/** The job for a Schedule's tick, or null when the account is disabled or already being synced. */
export async function openScheduledSync({ db, clock }: Deps, accountId: string): Promise<string | null> {
  const account = await findAccount(db, accountId);
  if (!account?.enabled || (await findOpenSyncJob(db, accountId))) return null;
  return (await queueSyncJob(db, account, clock.now())).id;
}

/** Reads pages for a while. Returns the wait before it should be called again, or null when done. */
export async function continueSync(deps: Deps, jobId: string, stop: AbortSignal): Promise<number | null> {
  const { db, clock } = deps;
  const job = await findSyncJob(db, jobId);
  const account = job && (await findAccount(db, job.accountId));
  if (!job?.dueAt || !account) return null;
  if (job.dueAt > clock.now() && job.detail) return msUntil(job.dueAt, clock.now());

  // While it stays queued, later requests join it instead of piling up on the same quota.
  const running = job.status === 'queued' && (await findOpenSyncJob(db, account.id, 'running'));
  if (running) {
    const waitMs = (running.detail && running.dueAt ? msUntil(running.dueAt, clock.now()) : 0) + SECOND;
    await updateSyncJob(db, jobId, {
      dueAt: later(clock.now(), waitMs),
      detail: running.detail ?? 'Waiting for the sync before it.',
    });
    return waitMs;
  }

  const client = openAccount(deps, account, 'sync');
  const endsAt = performance.now() + CHUNK_MS;
  let progress = job.progress ?? (await startProgress(deps, account, client));
  const finish = async (error: string | null) => {
    await finishSync(deps, job, progress, error);
    return null;
  };
  /** Returns the wait, if this attempt must end. */
  async function take({ page, waitMs, detail, ...move }: Move): Promise<number | undefined> {
    progress = { ...move.progress, step: progress.step + 1 };
    const dueAt = later(clock.now(), waitMs ?? deps.timing.platformTimeoutMs);
    return (await saveStep(db, jobId, { progress, page, dueAt, detail: detail ?? null })) ? waitMs : SECOND;
  }

  if (!account.enabled) return finish('The account was disabled before it finished.');
  let outcome: number | string | undefined = await take({ progress });
  for (let [part] = progress.parts; part && outcome === undefined; [part] = progress.parts) {
    if (stop.aborted || performance.now() > endsAt) return 0;
    const inHand = part;
    const advance = async () => {
      const read = await attempt(readPage(deps, account, client, inHand, progress));
      const move = read instanceof PlatformError ? (afterError(read, progress) ?? read.message) : read;
      return typeof move === 'string' ? move : take(move);
    };
    outcome = await ('period' in part && part.heavy ? largePages(advance) : advance());
  }
  return typeof outcome === 'number' ? outcome : finish(outcome ?? null);
}

async function startProgress(deps: Deps, account: ConnectedAccount, client: AccountClient): Promise<SyncProgress> {
  const now = deps.clock.now();
  const { restatementDays } = platformOf(deps, account.platform).reporting;
  const period = periodToSync(dayIn(account.timeZone, now), coverageOf(account), restatementDays);
  return firstProgress(now, period, {
    editsSince: await editsDueSince(deps.db, account.id, now),
    countsPeople: Boolean(client.listReach),
    searchTermDays: client.listSearchTerms ? await searchTermsDue(deps, account) : null,
  });
}

async function readPage(
  deps: Deps,
  account: ConnectedAccount,
  client: AccountClient,
  part: SyncPart,
  progress: SyncProgress,
): Promise<Move> {
  const { db, clock } = deps;
  if (part.kind === 'profile') {
    await updateAccounts(db, [account.id], await client.readProfile());
    return { progress: completePart(progress) };
  }
  if (part.kind === 'search_terms') {
    const days = { from: progress.cursor ?? part.days.from, to: part.days.to };
    const cursor = await largePages(() => mirrorSearchTerms(deps, account, client, days));
    return { progress: cursor ? { ...progress, cursor } : completePart(progress) };
  }
  const readAt = clock.now();
  const { items, next: cursor, preparing } = await listPart(client, part, progress);
  const { rows, polls } = progress.current;
  if (preparing) {
    if (polls >= MOST_POLLS)
      throw new PlatformError('too_much_data', 'The platform did not finish a report within an hour.');
    const waiting = polls > 0 && {
      waitMs: Math.min(30, 2 ** (polls - 1)) * SECOND,
      detail: 'The platform is preparing a report.',
    };
    return { progress: { ...progress, cursor, current: { ...progress.current, polls: polls + 1 } }, ...waiting };
  }
  const next = { ...progress, cursor, current: { ...progress.current, rows: rows + items.length } };
  return { progress: cursor ? next : completePart(next), page: { part, readAt, items } };
}

async function listPart(
  client: AccountClient,
  part: Exclude<SyncPart, { kind: 'profile' | 'search_terms' }>,
  { cursor, pageSize, startedAt }: SyncProgress,
): Promise<Page<object>> {
  if (part.kind === 'entities') return client.listEntities(part.level, { cursor, pageSize });
  if (part.kind === 'edits') return client.listEdits(new Date(part.since), new Date(startedAt), { cursor, pageSize });
  const page = { cursor, pageSize: pageSize * FIGURES_FOR_AN_ENTITY, heavy: part.heavy };
  if (part.kind === 'metrics') return client.listDailyMetrics(part.level, part.period, page);
  return client.listReach?.(part.level, part.period, page) ?? { items: [], next: null };
}

/** Null when the sync must fail. */
function afterError(error: PlatformError, progress: SyncProgress): Move | null {
  // The figures do not wait for search terms. The days that were read are kept, and the next sync reads the rest.
  if (progress.parts[0]?.kind === 'search_terms' && error.kind !== 'unauthorized')
    return { progress: completePart({ ...progress, searchTermsError: error.message }) };
  const retry = retryAfter(error, progress);
  if (retry) return { ...retry, detail: error.message };
  // A token may be allowed the figures and not the log, and the figures matter more.
  if (progress.parts[0]?.kind !== 'edits' || error.kind === 'unauthorized') return null;
  return { progress: completePart({ ...progress, editsError: error.message }) };
}

function retryAfter(error: PlatformError, progress: SyncProgress): Move | null {
  if (error.kind === 'throttled') return { progress, waitMs: error.details.retryAfterMs ?? 60 * SECOND };
  if (error.kind === 'too_much_data') {
    const lighter = lighten(progress);
    return lighter && { progress: lighter, waitMs: 0 };
  }
  const failures = progress.current.failures + 1;
  if (failures > MOST_FAILURES || error.kind === 'unauthorized') return null;
  const failed = { ...progress, current: { ...progress.current, failures } };
  // Cursors go stale, so a refusal in the middle of a list starts that list again.
  if (error.permanent) return progress.cursor ? { progress: restartPart(failed), waitMs: 0 } : null;
  // A first page that timed out may simply be too heavy, and so may a later one that keeps doing so.
  const mayBeHeavy = error.kind === 'unknown' && (!progress.cursor || failures > 2);
  return { progress: (mayBeHeavy && lighten(failed)) || failed, waitMs: 2 ** (failures - 1) * SECOND };
}
