import type { Logger } from 'pino';
import type { Platform } from '../domain/access/account.js';
import type { Schedule } from '../domain/automations/schedule.js';
import type { Clock } from '../domain/time.js';
import type { ConversionsApi } from '../providers/conversions.js';
import type { FileSource } from '../providers/file-source.js';
import type { GuardedFetch } from '../providers/guarded-fetch.js';
import type { Messengers } from '../providers/messenger.js';
import type { AdPlatform } from '../providers/platform.js';
import type { RecordSource } from '../providers/record-source.js';
import type { Proposal } from '../store/changes/proposals.js';
import type { Db } from '../store/database.js';
import type { Keyring } from './access/keyring.js';
import type { ModelAccess } from './automations/model-step.js';

/** Everything that a use case needs from outside itself. */
export interface Deps {
  db: Db;
  clock: Clock;
  log: Logger;
  timers: Timers;
  keyring: Keyring;
  platforms: Partial<Record<Platform, AdPlatform>>;
  /** What is connected beside the ad platforms. */
  sources: { google_drive: FileSource };
  /** Stores, billing and analytics, by provider. */
  recordSources: Record<string, RecordSource>;
  conversions: ConversionsApi;
  messengers: Messengers;
  runs: Wakes & Schedules;
  /** For automations' model steps, if the operator has configured one. */
  model?: ModelAccess;
  timing: Timing;
  /** Where people reach the pages. No trailing slash. */
  publicUrl: string;
  /** Where operators follow a run. */
  temporalUi?: { url: string; namespace: string };
  rateLimitScale: number;
  /** The only way to call an address that a user gave. */
  fetchPublic: GuardedFetch;
  /** The operator's identity provider. */
  oidc?: { issuer: string; clientId: string; clientSecret?: string };
  http: { allowedOrigins: string[]; trustedProxies: number };
}

/**
 * Starts or wakes the workflow of a record. No `wake` throws: the record is already committed,
 * and the sweep wakes whatever Temporal missed.
 */
export interface Wakes {
  wakeProposal(proposal: Proposal): Promise<void>;
  wakeObservation(actionId: string): Promise<void>;
  wakeChannel(channelId: string): Promise<void>;
  wakeSync(jobId: string): Promise<void>;
  wakeSource(connectionId: string): Promise<void>;
  wakeDelivery(signalId: string): Promise<void>;
  wakeBatch(batch: { id: string; workspaceId: string; accountId: string }): Promise<void>;
  wakeAutomation(runId: string): Promise<void>;
}

export interface Schedules {
  /** Creates the account's sync Schedule, unless it exists. */
  scheduleSync(account: { id: string; workspaceId: string }): Promise<void>;
  scheduleSourceSync(source: { id: string; workspaceId: string }): Promise<void>;
  unscheduleSourceSync(connectionId: string): Promise<void>;
  /** Creates the Schedules of a Signal's daily checks, unless they exist. */
  scheduleSignalChecks(signal: { id: string; workspaceId: string; accountId: string; timeZone: string }): Promise<void>;
  unscheduleSignalChecks(signalId: string): Promise<void>;
  /** Creates an automation's Schedule, or gives it these times if it has others. */
  scheduleAutomation(automation: { id: string; workspaceId: string; schedule: Schedule }, now: Date): Promise<void>;
  unscheduleAutomation(automationId: string): Promise<void>;
}

/** Each starts a timer for the operator's metrics. Labels must come from short lists, never from a caller. */
export interface Timers {
  request(): (labels: { method: string; route: string; status: number }) => number;
  tool(): (labels: { tool: string; outcome: string }) => number;
  activity(): (labels: { activity: string; outcome: string }) => number;
}

export interface Timing {
  /** How long after its intent a write may still leave. */
  sendWindowMs: number;
  platformTimeoutMs: number;
  /** How long a platform may take to commit a request, and show it, once the request has ended. */
  settleMs: number;
  /** How long to keep looking for a write that no read shows, before calling it uncertain or unverified. */
  searchMs: number;
}
