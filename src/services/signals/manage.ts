import { defined } from '../../domain/collections.js';
import { SIGNAL_CHECKS, type Signal } from '../../domain/signals/signal.js';
import { deleteSignal } from '../../store/signals/signals.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';
import { runSignalCheck } from './checks.js';
import { chooseDataset, parseHostname, parseOrigins, type SignalSettings } from './settings.js';
import { patchSignal } from './setup.js';

export const MOST_GRACE_HOURS = 168;

/** Where senders reach a Signal, and what a site puts on its pages. */
export function addressesOf({ publicUrl }: Deps, { hostname, publicKey }: Signal) {
  const own = new URL(publicUrl);
  const base = [own.hostname, 'localhost'].includes(hostname)
    ? `${own.protocol}//${hostname}${own.port && `:${own.port}`}`
    : `https://${hostname}`;
  const scriptUrl = `${base}/v1/signal.js?key=${publicKey}`;
  const snippet = [
    '<script>window.countersign ||= (...call) => (countersign.q ||= []).push(call)</script>',
    `<script async src="${scriptUrl}"></script>`,
  ];
  return { eventsUrl: `${base}/v1/events`, scriptUrl, snippet };
}

const NO_TROUBLE = {
  retryAt: null,
  failingSince: null,
  deliveryError: null,
  reconciliationError: null,
  matchQualityError: null,
};

/**
 * What is undefined stays as it is. A dataset alone is looked for in the present account.
 * Events that wait go to the new destination.
 */
export async function editSignal(
  deps: Deps,
  signal: Signal,
  {
    accountId,
    datasetId,
    hostname,
    origins,
    retentionDays,
  }: Partial<Omit<SignalSettings, 'account'>> & { accountId?: string },
): Promise<Signal> {
  const moves = accountId ?? (datasetId && signal.accountId);
  const account = moves === undefined ? undefined : (await Reach.of(deps.db, signal.workspaceId)).require(moves);
  const patch = defined({
    retentionDays,
    allowedOrigins: origins && parseOrigins(origins),
    ...(hostname !== undefined && { hostname: parseHostname(hostname), hostnameSeenAt: null }),
    ...(account && { ...(await chooseDataset(deps, account, datasetId)), ...NO_TROUBLE }),
  });
  if (Object.keys(patch).length === 0) return signal;
  const changed = await patchSignal(deps, signal, patch);
  // The sweep makes them again, in the new account's time zone.
  if (changed.accountId !== signal.accountId) await deps.runs.unscheduleSignalChecks(signal.id);
  return changed;
}

export async function checkSignalNow(deps: Deps, { id }: Signal): Promise<void> {
  for (const check of SIGNAL_CHECKS) await runSignalCheck(deps, id, check);
}

export async function removeSignal({ db, runs }: Deps, { id }: Signal): Promise<void> {
  await deleteSignal(db, id);
  await runs.unscheduleSignalChecks(id);
}
