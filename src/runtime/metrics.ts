import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { later, SECOND } from '../domain/time.js';
import type { Deps, Timers } from '../services/deps.js';
import { STALE_AFTER_MS } from '../services/reporting/account-report.js';
import { readBacklog } from '../store/installation/backlog.js';

const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 15];

const registry = new Registry();

const histogram = (name: string, help: string, labelNames: string[]) =>
  new Histogram({ name: `countersign_${name}_seconds`, help, labelNames, buckets: BUCKETS, registers: [registry] });
const gauge = (name: string, help: string, labelNames: string[] = []) =>
  new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });

const requests = histogram('http_request', 'HTTP requests', ['method', 'route', 'status']);
const tools = histogram('tool_call', 'Calls of MCP tools', ['tool', 'outcome']);
const activities = histogram('activity', 'Attempts of activities', ['activity', 'outcome']);
const databaseUp = gauge('database_up', 'Whether Postgres answered. If not, the gauges that it feeds are left out');
const fromDatabase = {
  proposals: gauge('open_proposals', 'Proposals that wait for a person or a platform', ['status']),
  overdue: gauge('overdue_seconds', 'How long the oldest approval has waited for a worker'),
  stale: gauge('stale_accounts', 'Enabled ad accounts without a sync in 3 hours'),
  undelivered: gauge('undelivered_events', 'Conversion events that wait for delivery'),
  held: gauge('restore_hold', 'Whether writing is held after a restore'),
};

export const queries = new Counter({
  name: 'countersign_queries_total',
  help: 'Statements sent to Postgres',
  registers: [registry],
});

export const timers: Timers = {
  request: () => requests.startTimer(),
  tool: () => tools.startTimer(),
  activity: () => activities.startTimer(),
};

/** Starts measuring the process itself, and returns what answers a scrape. */
export function openMetrics({ db, clock }: Pick<Deps, 'db' | 'clock'>) {
  collectDefaultMetrics({ register: registry });
  return async () => {
    const now = clock.now();
    const backlog = await readBacklog(db, later(now, -STALE_AFTER_MS)).catch(() => undefined);
    databaseUp.set(backlog ? 1 : 0);
    if (backlog) {
      for (const [status, count] of Object.entries(backlog.proposals)) fromDatabase.proposals.set({ status }, count);
      fromDatabase.overdue.set(Math.max(0, now.getTime() - (backlog.dueSince ?? now).getTime()) / SECOND);
      fromDatabase.stale.set(backlog.staleAccounts);
      fromDatabase.undelivered.set(backlog.undeliveredEvents);
      fromDatabase.held.set(backlog.held ? 1 : 0);
    } else {
      // An old value would pass for a present one.
      for (const one of Object.values(fromDatabase)) one.remove({});
      fromDatabase.proposals.reset();
    }
    return { type: registry.contentType, text: await registry.metrics() };
  };
}
