import { Client, Connection } from '@temporalio/client';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { Agent } from 'undici';
import { together } from '../domain/promises.js';
import { type Clock, SECOND, systemClock } from '../domain/time.js';
import { createRecordSources } from '../providers/catalogue.js';
import { createMessengers } from '../providers/channels/index.js';
import { createGuardedFetch, type GuardedFetch } from '../providers/guarded-fetch.js';
import { createMetaConversions } from '../providers/meta/conversions.js';
import type { Deps } from '../services/deps.js';
import { oneAtATime } from '../store/database.js';
import type { Cleanup } from './cleanup.js';
import { keyringOf } from './data-dir.js';
import { connectDatabase, prepareDatabase } from './database.js';
import { createLog } from './log.js';
import { timers } from './metrics.js';
import { createModelAccess } from './model.js';
import { createPlatforms, createSources, googleSettings, metaSettings } from './platforms.js';
import { reach } from './reach.js';
import { type Settings, unknownSettings } from './settings.js';
import { createSchedules } from './temporal/schedules.js';
import { registerSearchAttributes } from './temporal/search-attributes.js';
import { createWakes } from './temporal/wakes.js';

export interface Wiring {
  settings: Settings;
  publicUrl: string;
  databaseUrl: string;
  temporal: ClientConnectConfig;
  temporalUiUrl?: string | null;
  clock?: Clock;
  fetchPublic?: GuardedFetch;
}

/** The user's own server is reached through Temporal's standard variables: namespace, API key, TLS. */
export const temporalConfig = (address: string, isEmbedded: boolean): ClientConnectConfig =>
  isEmbedded
    ? { connectionOptions: { address } }
    : loadClientConnectConfig({ disableFile: true, overrideEnvVars: { ...process.env, TEMPORAL_ADDRESS: address } });

/** Connects to Postgres and Temporal, migrates, and builds what every use case needs. */
export async function openDeps(
  {
    settings,
    publicUrl,
    databaseUrl,
    temporal,
    temporalUiUrl = settings.TEMPORAL_UI_URL,
    clock = systemClock,
    fetchPublic = createGuardedFetch(),
  }: Wiring,
  cleanup: Cleanup,
): Promise<Deps> {
  const log = createLog(settings);
  const keyring = keyringOf(settings);
  for (const name of unknownSettings()) log.warn(`${name} is not a setting, and is ignored. Check its spelling.`);
  const { address, tls, apiKey, metadata } = temporal.connectionOptions;
  // Left alone, gRPC waits up to two minutes before it tries a restarted server again.
  const channelArgs = { 'grpc.initial_reconnect_backoff_ms': 100, 'grpc.max_reconnect_backoff_ms': 2000 };
  const connection = Connection.lazy({ address, tls, apiKey, metadata, channelArgs });
  cleanup.add(() => connection.close());
  const client = new Client({ connection, namespace: temporal.namespace });
  const dispatcher = new Agent();
  cleanup.add(() => dispatcher.destroy());

  async function openStore() {
    const db = await connectDatabase(databaseUrl, log, cleanup);
    await prepareDatabase(db, keyring);
    return db;
  }
  async function reachTemporal() {
    const describe = () => connection.workflowService.describeNamespace({ namespace: client.options.namespace });
    await reach(`Temporal at ${address} (TEMPORAL_ADDRESS)`, () =>
      client.withDeadline(Date.now() + 3 * SECOND, describe),
    );
  }
  const [db] = await together(openStore(), reachTemporal());
  // Two processes that add an attribute at once can each be given a column for it, and searches then miss runs.
  const searchable = await oneAtATime(db, 'search attributes', () => registerSearchAttributes(client, log));

  const queue = { client, taskQueue: settings.TEMPORAL_TASK_QUEUE, searchable };
  const timing = {
    sendWindowMs: settings.COUNTERSIGN_SEND_WINDOW_SECONDS * SECOND,
    platformTimeoutMs: settings.COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS * SECOND,
    settleMs: settings.COUNTERSIGN_SETTLE_SECONDS * SECOND,
    searchMs: settings.COUNTERSIGN_SEARCH_SECONDS * SECOND,
  };
  const { COUNTERSIGN_OIDC_ISSUER: issuer, COUNTERSIGN_OIDC_CLIENT_ID: clientId } = settings;
  return {
    db,
    clock,
    log,
    timers,
    keyring,
    timing,
    publicUrl,
    temporalUi: temporalUiUrl ? { url: temporalUiUrl, namespace: client.options.namespace } : undefined,
    platforms: createPlatforms(settings, dispatcher, { clock, log }),
    sources: createSources(settings, dispatcher, clock),
    recordSources: createRecordSources(
      { ...googleSettings(settings, dispatcher, clock), fetchPublic },
      settings.COUNTERSIGN_SOURCES_URL,
    ),
    messengers: createMessengers(settings, dispatcher),
    conversions: createMetaConversions(metaSettings(settings, dispatcher, { clock, log })),
    model: createModelAccess(settings),
    runs: { ...createWakes(queue, log), ...createSchedules(queue) },
    fetchPublic,
    oidc: issuer && clientId ? { issuer, clientId, clientSecret: settings.COUNTERSIGN_OIDC_CLIENT_SECRET } : undefined,
    http: {
      allowedOrigins: settings.COUNTERSIGN_ALLOWED_ORIGINS,
      trustedProxies: settings.COUNTERSIGN_TRUSTED_PROXIES,
    },
    rateLimitScale: settings.COUNTERSIGN_RATE_LIMIT_SCALE,
  };
}
