import { Refusal } from '../../domain/refusal.js';
import { firstPlace, type Place, type Run } from '../../domain/sources/run.js';
import { storable } from '../../domain/sources/storable.js';
import { later, MINUTE, msUntil, SECOND } from '../../domain/time.js';
import { termsOf } from '../../providers/catalogue.js';
import { PlatformError } from '../../providers/platform-error.js';
import type { Stream } from '../../providers/record-source.js';
import { type Db, inTransaction } from '../../store/database.js';
import { updateConnection } from '../../store/integrations/connections.js';
import {
  closeRun,
  findRunningSource,
  findStream,
  moveRun,
  openRun,
  type RunningSource,
  saveStream,
} from '../../store/sources/runs.js';
import { rereadAll } from '../../store/sources/sources.js';
import { accessOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { placeAfter, storePage } from './pass.js';
import { identify, recordSourceOf, saveProfile, streamNamesOf } from './profile.js';

const CHUNK_MS = 20 * SECOND;
/** With doubling waits, about two minutes of trying. */
const MOST_FAILURES = 7;

/** Opens a sync of a source. One that a person asks for follows any that is under way; a Schedule's joins it. */
export async function requestSourceSync(deps: Deps, connectionId: string, { scheduled = false } = {}): Promise<void> {
  if (await openRun(deps.db, connectionId, deps.clock.now(), !scheduled)) await deps.runs.wakeSource(connectionId);
}

/** Reads pages for a while. Returns the wait before it should be called again, or null when done. */
export async function continueSourceSync(deps: Deps, connectionId: string, stop: AbortSignal): Promise<number | null> {
  const endsAt = performance.now() + CHUNK_MS;
  const mustYield = () => stop.aborted || performance.now() > endsAt;
  while (!mustYield()) {
    const source = await findRunningSource(deps.db, connectionId);
    if (!source) return null;
    const waitMs = msUntil(new Date(source.run.notBefore ?? 0), deps.clock.now());
    if (waitMs > 0) return waitMs;
    await new Turn(deps, source, mustYield).take();
  }
  return 0;
}

/** Moves one sync on. Every move is a compare-and-set, so a second worker, or a disconnection, only makes it stop. */
class Turn {
  constructor(
    private readonly deps: Deps,
    private readonly source: RunningSource,
    private readonly mustYield: () => boolean,
  ) {}

  async take(): Promise<void> {
    const { streams } = this.source.run;
    if (streams?.length === 0) return this.close(null);
    const stream = recordSourceOf(this.deps, this.source.provider).streams.find(({ name }) => name === streams?.[0]);
    try {
      await (stream ? this.read(stream) : this.begin());
    } catch (error) {
      await this.recover(error, stream);
    }
  }

  private async begin(): Promise<void> {
    const { deps, source } = this;
    const { id, provider } = source;
    const profile = await this.ask(identify(deps, provider, accessOf(deps, id, source), source.externalId));
    const { name, scopes, expiresAt } = profile;
    await this.move({ streams: streamNamesOf(deps, provider), failures: 0 }, 0, async (db) => {
      await updateConnection(db, id, { name, scopes, expiresAt });
      await saveProfile(deps, db, id, provider, profile);
      // Another scope may reach records that are older than anything that has changed.
      if (String(scopes?.toSorted()) !== String(source.scopes?.toSorted())) await rereadAll(db, id);
    });
  }

  private async read(stream: Stream): Promise<void> {
    const { deps, source } = this;
    const state = await findStream(deps.db, source.id, stream.name);
    const { externalId, name, scopes, expiresAt, timeZone, currency } = source;
    const profile = { externalId, name, scopes, expiresAt, timeZone, currency };
    const access = accessOf(deps, source.id, source);
    const pageAt = ({ since, startedAt, cursor }: Place) => {
      const request = {
        access,
        profile,
        cursor,
        since: since ? new Date(since) : null,
        startedAt: new Date(startedAt),
      };
      const page = this.ask(stream.read(request));
      // It may fail while the page before it is still being stored.
      page.catch(() => {});
      return page;
    };

    let place = state?.place ?? firstPlace(state, stream.rereadEveryMs, deps.clock.now());
    for (let coming: ReturnType<typeof pageAt> | null = pageAt(place); coming; ) {
      const page: Awaited<ReturnType<typeof pageAt>> = await coming;
      place = placeAfter(place, page);
      const isLast = page.next === null;
      // The next page travels while this one is stored, so two at most are in memory.
      coming = isLast || page.waitMs || this.mustYield() ? null : pageAt(place);
      const run = { streams: source.run.streams?.slice(isLast ? 1 : 0) ?? null, failures: 0 };
      const waitMs = run.streams?.length ? page.waitMs : 0;
      if (!(await this.move(run, waitMs, (db) => storePage(db, source, stream.name, place, page)))) return;
    }
  }

  /** Whatever goes wrong with a source's answer is its failure, and must not make the activity fail for ever. */
  private ask<T>(answer: Promise<T>): Promise<T> {
    return answer.catch((error) => {
      if (error instanceof PlatformError) throw error;
      if (error instanceof Refusal) throw new PlatformError(error.temporary ? 'unknown' : 'refused', error.message);
      throw this.unreadable(error);
    });
  }

  /** Only where it happened is logged, since a message can quote a customer's record. */
  private unreadable({ name, stack = '' }: Error): PlatformError {
    const at = stack.split('\n').filter((line) => /^\s+at /.test(line));
    this.deps.log.warn({ connectionId: this.source.id, error: name, at }, "A source's answer could not be used.");
    return new PlatformError('refused', `${termsOf(this.source.provider).name} gave an answer that could not be used.`);
  }

  private async recover(thrown: unknown, stream: Stream | undefined): Promise<unknown> {
    // Postgres' classes 21 to 23 are about the data, which would be refused again.
    const isBadData = /^2[123]/.test(String((thrown as { code?: string }).code)) || thrown instanceof RangeError;
    const error = isBadData ? this.unreadable(thrown as Error) : thrown;
    if (!(error instanceof PlatformError)) throw error;
    const { id, run } = this.source;
    const waitingFor = storable(error.message, 1000);
    if (error.kind === 'throttled') return this.move({ ...run, waitingFor }, error.details.retryAfterMs || MINUTE);
    if (error.kind === 'unauthorized') return this.close(waitingFor);
    if (!error.permanent && run.failures < MOST_FAILURES)
      return this.move({ ...run, waitingFor, failures: run.failures + 1 }, 2 ** run.failures * SECOND);
    if (!stream) return this.close(waitingFor);

    // A refusal may be of a cursor that has gone stale, so the next sync starts that stream afresh.
    const place = error.permanent ? null : ((await findStream(this.deps.db, id, stream.name))?.place ?? null);
    return this.move({ streams: run.streams?.slice(1) ?? null, failures: 0 }, 0, (db) =>
      saveStream(db, id, stream.name, { place, error: waitingFor }),
    );
  }

  private async move(to: Run, waitMs = 0, alongside?: (db: Db) => Promise<void>): Promise<boolean> {
    const { deps, source } = this;
    const until = later(deps.clock.now(), Math.ceil(waitMs));
    const run = { ...to, notBefore: waitMs > 0 ? until.toISOString() : undefined };
    const isMoved = await inTransaction(deps.db, async (db) => {
      const dueAt = waitMs > 0 ? until : later(until, deps.timing.platformTimeoutMs);
      if (!(await moveRun(db, source.id, source.step, run, dueAt))) return false;
      await alongside?.(db);
      return true;
    });
    if (isMoved) Object.assign(source, { run, step: source.step + 1 });
    return isMoved;
  }

  private close(error: string | null): Promise<void> {
    return closeRun(this.deps.db, this.source.id, this.source.step, error, this.deps.clock.now());
  }
}
