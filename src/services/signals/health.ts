import { describeMatchQuality } from '../../domain/signals/match-quality.js';
import { percentage } from '../../domain/signals/reconciliation.js';
import type { Signal } from '../../domain/signals/signal.js';
import { plural } from '../../domain/text.js';
import { type EventTotals, sumEventCounts } from '../../store/signals/counts.js';
import { findLastFailure } from '../../store/signals/deliveries.js';
import { listSnapshots } from '../../store/signals/measurements.js';
import type { Deps } from '../deps.js';
import { type Diagnostic, diagnose, notSetUp } from './diagnostics.js';
import { compareStored } from './performance.js';
import { connectionStatus, destinationOf, type SignalView, scopeOf } from './view.js';

const HEALTH_LABELS = {
  healthy: 'Healthy',
  warning: 'Needs attention',
  critical: 'Not working',
  waiting: 'Waiting for events',
  not_configured: 'Not set up',
};

export async function signalHealth(deps: Deps, view: SignalView, days = 7) {
  const { db } = deps;
  const { account, signal, matching, now } = view;
  const [comparison, totals, snapshots, failure] = await Promise.all([
    compareStored(deps, view, days),
    matching && sumEventCounts(db, matching.id, now),
    matching ? listSnapshots(db, matching.destinationId) : [],
    matching && findLastFailure(db, matching.id),
  ]);
  const quality = describeMatchQuality(snapshots);
  const diagnostics =
    matching && totals
      ? diagnose(view, matching, { totals, quality, comparison, lastFailure: failure?.detail ?? null })
      : [notSetUp(view)];
  const { status, summary } = overall(totals, diagnostics);
  return {
    scope: scopeOf(view),
    status,
    label: HEALTH_LABELS[status],
    summary,
    signal: signal && { id: signal.id, status: signal.status, verified_at: signal.verifiedAt?.toISOString() ?? null },
    hostname: signal && hostnameOf(signal),
    meta_connection: { status: connectionStatus(view), expires_at: account.expiresAt?.toISOString() ?? null },
    dataset: destinationOf(view),
    events: totals && {
      last_24h: totals.day,
      last_7d: totals.week,
      all_time: totals.allTime,
      test_last_24h: totals.test,
      modeled_last_24h: totals.modeled,
    },
    last_event_at: totals?.lastEventAt?.toISOString() ?? null,
    deliveries: totals && deliveriesOf(totals),
    event_match_quality: quality,
    performance: comparison,
    diagnostics,
    data_sources: ['event_ledger', 'delivery_ledger', 'emq_snapshots', 'reconciliation_reports'],
    marketing_api_called: false as const,
    generated_at: now.toISOString(),
  };
}

const hostnameOf = ({ hostname, hostnameSeenAt }: Signal) => ({
  name: hostname,
  status: hostnameSeenAt ? ('confirmed' as const) : ('unconfirmed' as const),
  confirmed_at: hostnameSeenAt?.toISOString() ?? null,
});

const deliveriesOf = ({ accepted, failed, pending }: EventTotals) => ({
  accepted,
  failed,
  pending,
  total: accepted + failed + pending,
  acceptance_rate_percent: percentage(accepted, accepted + failed),
});

function overall(
  totals: EventTotals | null,
  diagnostics: Diagnostic[],
): { status: keyof typeof HEALTH_LABELS; summary: string } {
  const [worst] = diagnostics;
  if (worst && !totals) return { status: 'not_configured', summary: worst.message };
  if (worst && worst.severity !== 'info') return { status: worst.severity, summary: worst.message };
  if (!totals?.allTime)
    return { status: 'waiting', summary: 'The Signal is ready, and no observed event has arrived yet.' };
  const summary = `${plural(totals.day, 'event')} arrived in the last 24 hours, and Meta has accepted ${totals.accepted}.`;
  return { status: 'healthy', summary };
}
