import { Client, Connection } from '@temporalio/client';
import type { ClientConnectConfig } from '@temporalio/envconfig';
import { about, type Diagnosis } from '../../domain/diagnosis.js';
import { isLoopback } from '../../domain/hosts.js';
import { later, MINUTE, SECOND } from '../../domain/time.js';
import { isRewound, readCheckpoints } from '../../services/changes/audit-verification.js';
import type { Deps } from '../../services/deps.js';
import { STALE_AFTER_MS } from '../../services/reporting/account-report.js';
import type { Db } from '../../store/database.js';
import { readBacklog } from '../../store/installation/backlog.js';
import { describeServer } from '../../store/installation/server.js';
import { compareSchema } from '../../store/migrate.js';
import { checkpointDirectory } from '../data-dir.js';
import { OLDEST_POSTGRES } from '../embedded/programs.js';
import { type Settings, unknownSettings } from '../settings.js';

/** From Temporal's `TaskQueueType`. */
const WORKFLOW_TASKS = 1;
/** One process's pool. */
const CONNECTIONS_NEEDED = 20;

export function* checkSettings(settings: Settings): Generator<Diagnosis> {
  const { ok, warning } = about('Settings');
  const { COUNTERSIGN_URL: url, COUNTERSIGN_TRUSTED_PROXIES: proxies, COUNTERSIGN_HOST: host } = settings;
  yield ok(`All are valid, on Node ${process.versions.node}.`);
  for (const name of unknownSettings()) yield warning(`${name} is not a setting. Check its spelling.`);
  if (!url && !isLoopback(host)) yield warning('Other machines will be refused until COUNTERSIGN_URL is set.');
  if (url?.startsWith('http:') && !isLoopback(new URL(url).hostname))
    yield warning('COUNTERSIGN_URL is not https, so keys and sessions travel in the clear. Put a TLS proxy in front.');
  if (url?.startsWith('https:') && proxies === 0)
    yield warning("Set COUNTERSIGN_TRUSTED_PROXIES, or all visitors share the proxy's address and its rate limits.");
}

export async function* checkPostgres(db: Db): AsyncGenerator<Diagnosis> {
  const { ok, warning, fault } = about('Postgres');
  const asked = Date.now();
  const { major, isDurable, time, freeConnections } = await describeServer(db);
  const skew = Math.max(0, asked - time.getTime(), time.getTime() - Date.now());
  yield major < OLDEST_POSTGRES
    ? fault(`Version ${major} is too old. Use ${OLDEST_POSTGRES} or later.`)
    : ok(`Version ${major} answers.`);
  if (!isDurable) yield fault('Turn fsync and synchronous_commit on, or a crash can forget a write that was sent.');
  if (skew > 2 * SECOND)
    yield warning(`Its clock and this machine's differ by ${Math.round(skew / SECOND)} s. Keep all machines on NTP.`);
  if (freeConnections < CONNECTIONS_NEEDED)
    yield warning(
      `Only ${freeConnections} connections are free. Raise max_connections: a process uses up to ${CONNECTIONS_NEEDED}.`,
    );
  const { pending, unknown } = await compareSchema(db);
  if (unknown.length > 0) yield fault('A later Countersign has used this database. Upgrade this one.');
  if (pending.length > 0) yield fault(`${pending.length} migrations are pending. Starting this version applies them.`);
}

export async function* checkTemporal(config: ClientConnectConfig, taskQueue: string): AsyncGenerator<Diagnosis> {
  const { ok, fault } = about('Temporal');
  const { address, tls, apiKey, metadata } = config.connectionOptions;
  const connection = Connection.lazy({ address, tls, apiKey, metadata });
  const { namespace } = new Client({ connection, namespace: config.namespace }).options;
  try {
    const { pollers } = await connection.withDeadline(Date.now() + 5 * SECOND, async () => {
      await connection.workflowService.describeNamespace({ namespace });
      const asked = { namespace, taskQueue: { name: taskQueue }, taskQueueType: WORKFLOW_TASKS };
      return connection.workflowService.describeTaskQueue(asked);
    });
    yield ok(`${address} answers for the namespace ${namespace}.`);
    yield pollers.length > 0
      ? ok(`Workers seen on the task queue ${taskQueue} in the last minutes: ${pollers.length}.`)
      : fault(
          `No worker serves the task queue ${taskQueue}, so nothing approved is applied. Run \`countersign worker\`.`,
        );
  } catch (error) {
    yield fault(
      `${address} cannot be used: ${(error as Error).message}. Check TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_API_KEY.`,
    );
  } finally {
    await connection.close();
  }
}

export async function* checkAddress(url: string): AsyncGenerator<Diagnosis> {
  const { ok, warning } = about('API');
  // Unlike a probe, this page is refused if a proxy passes on another host name.
  const reply = await fetch(`${url}/sign-in`, { signal: AbortSignal.timeout(5 * SECOND), redirect: 'manual' }).catch(
    (error: Error) => ({ ok: false, status: ((error.cause as Error | undefined) ?? error).message }),
  );
  yield reply.ok
    ? ok(`${url} answers.`)
    : warning(`${url} does not answer from here (${reply.status}). Check COUNTERSIGN_URL and the proxy.`);
}

export async function* checkWork(deps: Deps, settings: Settings): AsyncGenerator<Diagnosis> {
  const { ok, warning, fault } = about('Work');
  const now = deps.clock.now();
  const { held, dueSince, staleAccounts, proposals } = await readBacklog(deps.db, later(now, -STALE_AFTER_MS));
  const found = [
    held && fault('Writing is held after a restore. Run `countersign resume`.'),
    !held &&
      isRewound(await readCheckpoints(deps, checkpointDirectory(settings))) &&
      fault('The database has lost audit records. If it was restored, run `countersign reconcile`.'),
    dueSince &&
      later(dueSince, MINUTE) < now &&
      fault(`An approval has waited for a worker since ${dueSince.toISOString()}.`),
    proposals.uncertain && warning(`Uncertain proposals wait for a person to settle them: ${proposals.uncertain}.`),
    staleAccounts && warning(`Accounts without a sync in 3 hours: ${staleAccounts}.`),
  ].flatMap((one) => one || []);
  yield* found.length > 0 ? found : [ok('Nothing is held, overdue or stale.')];
}
