import type { PlanRow } from '../../../domain/changes/plan.js';
import { dailySpendByCurrency, dailySpendChange } from '../../../domain/changes/spend.js';
import { hasSucceeded } from '../../../domain/changes/status.js';
import { unique } from '../../../domain/collections.js';
import { formatMoney, sum } from '../../../domain/money.js';
import { plural } from '../../../domain/text.js';
import { MINUTE, msUntil } from '../../../domain/time.js';
import { Stat, Stats, signedMoney, span } from '../ui/index.js';
import type { Review } from './read.js';

const SOON_MS = 5 * MINUTE;

/** Whether the effect of any selection is the sum of its rows'. It is not when two rows bear on one budget. */
function addsUp(rows: PlanRow[]): boolean {
  const owners = rows.flatMap(({ budgets }) => unique(budgets.map(({ ownerId }) => ownerId)));
  return (
    unique(owners).length === owners.length &&
    sum(rows.map((row) => dailySpendChange([row]))) === dailySpendChange(rows)
  );
}

/** The effect on daily spend in each currency, which the page's script keeps true as rows are unticked. */
export function SpendChange({ rows, live }: { rows: PlanRow[]; live: boolean }) {
  const follows = live && addsUp(rows);
  return (
    <>
      {dailySpendByCurrency(rows).map(({ currency, before, after }, index) => (
        <span key={currency}>
          {index > 0 && ', '}
          <span class="amount" data-total={follows ? currency : undefined}>
            {signedMoney(after - before, currency)}
          </span>
        </span>
      ))}
      {live && !follows && (
        <span class="soft" data-trimmed hidden>
          {' '}
          with every row
        </span>
      )}
    </>
  );
}

/** The three things that an approver looks at first. */
export function Summary({ view, visit, mayDecide, obstacle }: Review) {
  const { proposal, status } = view;
  const kept = view.rows.filter(({ state }) => state !== 'excluded');
  const rows = kept.map(({ row }) => row);
  const isOpen = status === 'awaiting_approval';
  const left = msUntil(proposal.expiresAt, visit.frame.now);
  const dropped = view.rows.length - kept.length;
  const { allowed, reasons } = proposal.verdict;
  const levels = dailySpendByCurrency(rows)
    .filter(({ before, after }) => before !== after)
    .map(({ currency, before, after }) => `${formatMoney(before, currency)} to ${formatMoney(after, currency)} a day`);
  return (
    <div class="review">
      <Stats>
        <Stat
          term={isOpen || status === 'landed' ? 'Change in daily spend' : 'Proposed change in daily spend'}
          note={<span data-untrimmed>{levels.join('; ') || 'Active budgets stay as they are'}</span>}
        >
          <SpendChange
            rows={rows}
            live={isOpen && rows.length > 1 && mayDecide && !obstacle && !proposal.plan.launch}
          />
        </Stat>
        {isOpen && (
          <Stat term="Time to decide" tone={left < SOON_MS ? 'bad' : undefined} note="Nothing has changed yet">
            {span(left)} left
          </Stat>
        )}
        {kept.some(({ state }) => state) && (
          <Stat term="Confirmed on the platform" note={dropped > 0 && `${dropped} more dropped by the approver`}>
            {kept.filter(({ state }) => state && hasSucceeded(state)).length} of {plural(kept.length, 'change')}
          </Stat>
        )}
        <Stat
          term="Policy"
          tone={allowed ? 'good' : 'bad'}
          note={plural(reasons.length, allowed ? 'check' : 'objection')}
        >
          {allowed ? 'Within the limits' : 'Not allowed'}
        </Stat>
      </Stats>
    </div>
  );
}
