import { findSignal } from '../../../store/signals/signals.js';
import { signalHealth } from '../../signals/health.js';
import { viewSignal } from '../../signals/view.js';
import { type Reader, valuesIn } from './reader.js';

export const readSignals: Reader<'signals'> = async (deps, { workspaceId, accounts }) => {
  const signal = await findSignal(deps.db, { workspaceId });
  const account = accounts.find(({ id }) => id === signal?.accountId);
  if (!account) return () => ({ rows: [], gaps: [], notes: ['No Signal delivers to these accounts.'] });
  const { status, label, summary, events, deliveries, diagnostics } = await signalHealth(
    deps,
    await viewSignal(deps, account),
  );
  const worst = diagnostics.find(({ severity }) => severity === status);
  const row = {
    key: `${account.id}:${status}:${worst?.code}`,
    name: 'Signal',
    account,
    summary: `Signal: ${label}. ${summary}${worst ? ` ${worst.remedy}` : ''}`,
    weight: 0,
    get: valuesIn({
      status,
      eventsLast24h: events?.last_24h,
      failedDeliveries: deliveries?.failed,
      pendingDeliveries: deliveries?.pending,
      acceptancePercent: deliveries?.acceptance_rate_percent,
    }),
  };
  return () => ({ rows: [row], gaps: [], notes: [] });
};
