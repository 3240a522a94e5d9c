import { present } from '../../domain/collections.js';
import { dayIn, daysBefore } from '../../domain/days.js';
import type { Connection } from '../../store/integrations/connections.js';
import { countRecords } from '../../store/sources/kinds.js';
import { listSources } from '../../store/sources/list.js';
import type { Deps } from '../deps.js';
import type { DataSource } from '../integrations/sources.js';
import { requestSourceSync } from './sync.js';
import { trendOf } from './trend.js';

const TREND_DAYS = 14;

const sourceOf = async ({ db }: Deps, { id, workspaceId }: Connection) =>
  present((await listSources(db, workspaceId, [id]))[0], 'source');

export const syncedSource: DataSource = {
  async describe(deps, connection) {
    const { streams, syncError, syncing, waitingFor, timeZone, currency } = await sourceOf(deps, connection);
    const failing = streams.find(({ error }) => error);
    return {
      syncing,
      waitingFor: waitingFor ?? undefined,
      timeZone,
      currency,
      streams: streams.map(({ stream, syncedAt, coveredFrom, notes, error }) => ({
        stream,
        syncedAt: syncedAt?.toISOString() ?? null,
        coveredFrom: coveredFrom ?? undefined,
        notes: notes.length > 0 ? notes : undefined,
        error: error ?? undefined,
      })),
      lastError: syncError ?? (failing ? `${failing.stream}: ${failing.error}` : null),
    };
  },

  async detail(deps, connection) {
    const source = await sourceOf(deps, connection);
    const period = daysBefore(dayIn(source.timeZone, deps.clock.now()), TREND_DAYS);
    const [coverage, trend] = await Promise.all([countRecords(deps.db, connection.id), trendOf(deps, source, period)]);
    return { coverage, trend };
  },

  async sync(deps, { id }) {
    await requestSourceSync(deps, id);
    return 'A sync is queued. The data is fresh once integrations_status no longer shows it as syncing.';
  },
};
