import { dailySpendByCurrency } from '../../../domain/changes/spend.js';
import { statusAt } from '../../../domain/changes/status.js';
import { plural } from '../../../domain/text.js';
import { msUntil } from '../../../domain/time.js';
import type { InboxEntry } from '../../../store/changes/inbox.js';
import { useFrame } from '../frame.js';
import { Ago, Badge, StatusBadge, signedMoney, span } from '../ui/index.js';

/** A line for each proposal. The whole line is its link. */
export function Entries({ entries, accounts }: { entries: InboxEntry[]; accounts: { id: string; name: string }[] }) {
  const { now } = useFrame();
  const where = ([first, ...others]: string[]) =>
    others.length > 0 ? plural(others.length + 1, 'account') : accounts.find(({ id }) => id === first)?.name;
  return (
    <ul class="list">
      {entries.map((entry) => {
        const status = statusAt(entry, now);
        const isOpen = status === 'awaiting_approval';
        const effects = dailySpendByCurrency((isOpen && entry.rows) || []).filter(
          ({ before, after }) => before !== after,
        );
        return (
          <li key={entry.id} class="entry">
            <div>
              <a href={`/actions/${entry.id}`}>{entry.title}</a>
              <div class="soft">
                {[where(entry.accountIds), `${entry.clientName} for ${entry.email}`].filter(Boolean).join(' · ')} ·{' '}
                <Ago at={entry.createdAt} />
              </div>
            </div>
            {effects.length > 0 && (
              <strong class="numeric">
                {effects.map(({ currency, before, after }) => signedMoney(after - before, currency)).join(', ')} a day
              </strong>
            )}
            {isOpen ? (
              <Badge tone="warn">{span(msUntil(entry.expiresAt, now))} left</Badge>
            ) : entry.voidedAt && status === 'executing' ? (
              <Badge tone="warn">Reconciling after a restore</Badge>
            ) : (
              <StatusBadge state={status} />
            )}
          </li>
        );
      })}
    </ul>
  );
}
