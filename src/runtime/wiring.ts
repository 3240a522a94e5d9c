import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { Agent } from 'undici';
import { together } from '../domain/promises.js';
import { Refusal } from '../domain/refusal.js';
import { type Clock, SECOND, systemClock } from '../domain/time.js';
import { createGuardedFetch } from '../providers/guarded-fetch.js';
import { createMetaConversions } from '../providers/meta/conversions.js';
import { Keyring } from '../services/access/keyring.js';
import type { Deps } from '../services/deps.js';
import { oneAtATime, openDatabase } from '../store/database.js';
import { claimInstallation, migrate, ping } from '../store/migrate.js';
import type { Cleanup } from './cleanup.js';
import { installationSecret } from './data-dir.js';
import { createLog } from './log.js';
import { createPlatforms, createSources, metaSettings } from './platforms.js';
import type { Settings } from './settings.js';
import { createRuns, registerSearchAttributes } from './temporal-runs.js';

/** Long enough for a server that was started at the same moment. */
const CONNECT_WITHIN_MS = 15 * SECOND;

export interface Wiring {
  settings: Settings;
  publicUrl: string;
  databaseUrl: string;
  temporal: ClientConnectConfig;
  temporalUiUrl?: string | null;
  clock?: Clock;
}

/** The user's own server is reached through Temporal's standard variables: namespace, API key, TLS. */
export const temporalConfig = (address: string, isEmbedded: boolean): ClientConnectConfig =>
  isEmbedded
    ? { connectionOptions: { address } }
    : loadClientConnectConfig({ disableFile: true, overrideEnvVars: { ...process.env, TEMPORAL_ADDRESS: address } });

async function reach(what: string, check: () => Promise<unknown>): Promise<void> {
  const giveUpAt = performance.now() + CONNECT_WITHIN_MS;
  for (;;) {
    try {
      return void (await check());
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (performance.now() > giveUpAt) throw new Refusal('unreachable', `Cannot use ${what}: ${message || code}`);
      await sleep(50);
    }
  }
}

/** Connects to Postgres and Temporal, migrates, and builds what every use case needs. */
export async function openDeps(
  { settings, publicUrl, databaseUrl, temporal, temporalUiUrl = settings.TEMPORAL_UI_URL, clock = systemClock }: Wiring,
  cleanup: Cleanup,
): Promise<Deps> {
  const log = createLog(settings);
  const keyring = new Keyring(installationSecret(settings), settings.COUNTERSIGN_ENCRYPTION_KEYS);
  const db = openDatabase(databaseUrl, (err) => log.warn({ err }, 'lost a connection to Postgres'));
  cleanup.add(() => db.destroy());
  const { address, tls, apiKey, metadata } = temporal.connectionOptions;
  // Left alone, gRPC waits up to two minutes before it tries a restarted server again.
  const channelArgs = { 'grpc.initial_reconnect_backoff_ms': 100, 'grpc.max_reconnect_backoff_ms': 2000 };
  const connection = Connection.lazy({ address, tls, apiKey, metadata, channelArgs });
  cleanup.add(() => connection.close());
  const client = new Client({ connection, namespace: temporal.namespace });
  const dispatcher = new Agent();
  cleanup.add(() => dispatcher.destroy());

  async function prepareDatabase() {
    await reach('the Postgres of DATABASE_URL', () => ping(db));
    await migrate(db);
    const needed = await claimInstallation(db, {
      secretFingerprint: keyring.fingerprint,
      sealingKeyId: keyring.sealingKeyId,
    });
    if (needed.secretFingerprint === keyring.fingerprint) return void keyring.requireKey(needed.sealingKeyId);
    throw new Refusal(
      'wrong_secret',
      'This database was set up with another secret. Give every process the same COUNTERSIGN_SECRET, or the same data directory.',
    );
  }
  async function reachTemporal() {
    const describe = () => connection.workflowService.describeNamespace({ namespace: client.options.namespace });
    await reach(`Temporal at ${address} (TEMPORAL_ADDRESS)`, () =>
      client.withDeadline(Date.now() + 3 * SECOND, describe),
    );
  }
  await together(prepareDatabase(), reachTemporal());
  // Two processes that add an attribute at once can each be given a column for it, and searches then miss runs.
  const searchable = await oneAtATime(db, 'search attributes', () => registerSearchAttributes(client, log));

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
    keyring,
    timing,
    publicUrl,
    temporalUi: temporalUiUrl ? { url: temporalUiUrl, namespace: client.options.namespace } : undefined,
    platforms: createPlatforms(settings, dispatcher, clock),
    sources: createSources(settings, dispatcher, clock),
    conversions: createMetaConversions(metaSettings(settings, dispatcher)),
    runs: createRuns(client, { taskQueue: settings.TEMPORAL_TASK_QUEUE, searchable, log }),
    fetchPublic: createGuardedFetch(),
    oidc: issuer && clientId ? { issuer, clientId, clientSecret: settings.COUNTERSIGN_OIDC_CLIENT_SECRET } : undefined,
    http: {
      allowedOrigins: settings.COUNTERSIGN_ALLOWED_ORIGINS,
      trustedProxies: settings.COUNTERSIGN_TRUSTED_PROXIES,
    },
    rateLimitScale: settings.COUNTERSIGN_RATE_LIMIT_SCALE,
  };
}
