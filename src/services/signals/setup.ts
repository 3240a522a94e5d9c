import { randomBytes } from 'node:crypto';
import { present } from '../../domain/collections.js';
import { sha256 } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import { RETENTION_DAYS, type Signal } from '../../domain/signals/signal.js';
import { later } from '../../domain/time.js';
import {
  findSignal,
  insertSignal,
  type SignalPatch,
  type StoredSignal,
  updateSignal,
} from '../../store/signals/signals.js';
import type { Deps } from '../deps.js';
import { chooseDataset, parseHostname, parseOrigins, type SignalSettings } from './settings.js';

export const newSecretKey = (entropy: Buffer = randomBytes(32)): string => `cs_signal_${entropy.toString('base64url')}`;
export const newPublicKey = (entropy: Buffer = randomBytes(16)): string =>
  `cs_public_${entropy.toString('hex', 0, 16)}`;

/** Only the secret key's hash is kept. */
export async function createSignal(
  deps: Deps,
  settings: SignalSettings,
  keys = { secretKey: newSecretKey(), publicKey: newPublicKey() },
) {
  const { account, hostname, origins = [], retentionDays = RETENTION_DAYS.usual } = settings;
  const signal = await insertSignal(deps.db, {
    workspaceId: account.workspaceId,
    status: 'active',
    hostname: parseHostname(hostname),
    allowedOrigins: parseOrigins(origins),
    publicKey: keys.publicKey,
    secretHash: sha256(keys.secretKey),
    retentionDays,
    createdAt: deps.clock.now(),
    ...(await chooseDataset(deps, account, settings.datasetId)),
  });
  if (!signal)
    throw new Refusal('conflict', 'This workspace already has a Signal. Change it with `countersign signal update`.');
  return { signal, secretKey: keys.secretKey };
}

export async function requireSignal({ db }: Deps, workspaceId: string): Promise<StoredSignal> {
  const signal = await findSignal(db, { workspaceId });
  if (!signal) throw new Refusal('not_found', 'This workspace has no Signal. Run `countersign signal create`.');
  return signal;
}

/** Resuming also ends any wait between tries. */
export async function setSignalStatus(deps: Deps, signal: Signal, status: Signal['status']): Promise<void> {
  await patchSignal(deps, signal, { status, retryAt: null });
  if (status === 'active') await deps.runs.wakeDelivery(signal.id);
}

/** The old key goes on working for `graceMs`, so that senders can change over without losing events. */
export async function rotateSecretKey(deps: Deps, signal: StoredSignal, graceMs: number): Promise<string> {
  const secretKey = newSecretKey();
  const oldSecretUntil = later(deps.clock.now(), graceMs);
  await patchSignal(deps, signal, { secretHash: sha256(secretKey), oldSecretHash: signal.secretHash, oldSecretUntil });
  return secretKey;
}

export const patchSignal = async ({ db }: Deps, { id }: Signal, patch: SignalPatch) =>
  present(await updateSignal(db, id, patch), 'Signal');
