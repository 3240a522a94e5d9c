import { hasSucceeded } from '../../../domain/changes/status.js';
import { formatMoney } from '../../../domain/money.js';
import { plural } from '../../../domain/text.js';
import { MINUTE, msUntil } from '../../../domain/time.js';
import { Stat, Stats, signedMoney, span } from '../ui/index.js';
import type { Effect } from './effect.js';
import type { Review } from './read.js';

const SOON_MS = 5 * MINUTE;

/** The page's script keeps it true as rows are unticked, or else says that it is for them all. */
export const SpendChange = ({ effect: { levels, addsUp }, otherwise }: { effect: Effect; otherwise: string }) =>
  levels.length === 0 ? (
    <span>{otherwise}</span>
  ) : (
    <>
      {levels.map(({ currency, before, after }, index) => (
        <span key={currency}>
          {index > 0 && ', '}
          <span class="amount" data-total={addsUp ? currency : undefined}>
            {signedMoney(after - before, currency)}
          </span>
        </span>
      ))}
      {!addsUp && (
        <span class="soft" data-trimmed hidden>
          {' '}
          with every row
        </span>
      )}
    </>
  );

/** The three things that an approver looks at first. */
export function Summary({ view, visit, effect }: Review) {
  const { proposal, status } = view;
  const kept = view.rows.filter(({ state }) => state !== 'excluded');
  const isOpen = status === 'awaiting_approval';
  const left = msUntil(proposal.expiresAt, visit.frame.now);
  const dropped = view.rows.length - kept.length;
  const isNew = proposal.plan.launch ?? proposal.plan.build;
  const { allowed, reasons } = proposal.verdict;
  const levels = effect.levels.map(
    ({ currency, before, after }) => `${formatMoney(before, currency)} to ${formatMoney(after, currency)} a day`,
  );
  return (
    <div class="review">
      <Stats>
        <Stat
          term={isOpen || status === 'landed' ? 'Change in daily spend' : 'Proposed change in daily spend'}
          note={
            <span data-untrimmed>
              {levels.join('; ') || (isNew ? 'Everything is created paused' : 'Spend can shift only within them')}
            </span>
          }
        >
          <SpendChange effect={effect} otherwise={isNew ? 'None' : 'Same budgets'} />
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
