import { nounOn } from '../../../domain/campaigns/entity.js';
import { accountIdsOf, type PlanRow } from '../../../domain/changes/plan.js';
import { stepTitle } from '../../../domain/changes/preview.js';
import { amountChangesOf, isPause, raisesAmount, resumes } from '../../../domain/changes/spend.js';
import { groupBy } from '../../../domain/collections.js';
import { abs } from '../../../domain/money.js';
import type { ProposalView, RowView } from '../../../services/changes/proposal-view.js';
import { StatusBadge, signedMoney } from '../ui/index.js';
import { effectOfRow } from './effect.js';
import { describeResults, observedOf } from './results.js';
import { Changes, RowName } from './row.js';

/** In the order shown: what went wrong, then what can cost money, then what saves it. */
const SECTIONS: [title: string, holds: (view: RowView) => boolean][] = [
  ['Dropped by the approver', ({ state }) => state === 'excluded'],
  ['Needs attention', ({ reasons }) => reasons.length > 0],
  ['Increases', ({ row }) => raisesAmount(row)],
  ['Switched on', ({ row }) => resumes(row)],
  ['Decreases', ({ row }) => amountChangesOf(row).length > 0],
  ['Paused', ({ row }) => isPause(row)],
  ['New', ({ row }) => row.steps.every(({ op }) => op !== 'update')],
  ['Other changes', () => true],
];

/** Many rows as one table, by kind of change, with the largest effect first. */
export function Batch({ view, selectable }: { view: ProposalView; selectable: boolean }) {
  const lines = view.rows.map((row) => ({ ...row, effect: effectOfRow(row.row) }));
  const bySection = groupBy(lines, (line) => SECTIONS.find(([, holds]) => holds(line)));
  const sections = [...SECTIONS.slice(1), ...SECTIONS.slice(0, 1)].filter((section) => bySection.has(section));
  const hasStates = lines.some(({ state }) => state);
  const isMixed = accountIdsOf(view.proposal.plan.rows).length > 1;
  const noteOf = ({ account, entity }: PlanRow) =>
    `${nounOn(account.platform, entity.type)} ${entity.id ?? '(new)'}${isMixed ? ` · ${account.name}` : ''}`;
  return (
    <section class="card stack batch" aria-label="Changes">
      <header>
        <div>
          <h2>{lines.length} changes</h2>
          {selectable && (
            <p class="soft">
              Untick what should not happen. Only ticked rows are applied, whether or not a search hides them.
            </p>
          )}
        </div>
      </header>
      <div class="filters" data-scripted hidden>
        <div class="field">
          <input type="search" aria-label="Find rows" placeholder="Find by name, id or account" data-find />
        </div>
        {selectable && (
          <div class="row">
            <button type="button" data-tick="all">
              Tick all shown
            </button>
            <button type="button" data-tick="none">
              Untick all shown
            </button>
          </div>
        )}
      </div>
      <table>
        <thead>
          <tr>
            <th scope="col">What</th>
            <th scope="col">Change</th>
            <th scope="col" class="numeric">
              Daily spend
            </th>
            <th scope="col">The 7 days before</th>
            {hasStates && <th scope="col">State</th>}
          </tr>
        </thead>
        {sections.map((section) => {
          const [title] = section;
          const own = (bySection.get(section) ?? []).sort(
            (a, b) =>
              a.row.account.currency.localeCompare(b.row.account.currency) || Number(abs(b.effect) - abs(a.effect)),
          );
          return (
            <tbody key={title}>
              <tr class="group">
                <th scope="rowgroup" colSpan={hasStates ? 5 : 4}>
                  <span class="check">
                    {selectable && (
                      <input type="checkbox" aria-label={`All under ${title}`} data-section data-scripted hidden />
                    )}
                    {`${title} · ${own.length}`}
                  </span>
                </th>
              </tr>
              {own.map(({ row, state, reasons, effect }) => (
                <tr key={row.id}>
                  <th scope="row">
                    <RowName row={row} selectable={selectable} note={noteOf(row)} />
                  </th>
                  <td>
                    {row.steps.map((step) => (
                      <>
                        {step.op !== 'update' && <strong>{stepTitle(step, row.account)}</strong>}
                        <Changes step={step} row={row} />
                      </>
                    ))}
                    {reasons.map(({ message }) => (
                      <p key={message} class="fault">
                        {message}
                      </p>
                    ))}
                  </td>
                  <td class="numeric">{effect !== 0n && signedMoney(effect, row.account.currency)}</td>
                  <td class="soft">
                    {row.evidence ? describeResults(row, row.evidence) : 'No figures'}
                    {observedOf(row, view.observations)
                      .slice(-1)
                      .map((line) => (
                        <p key={line}>{line}</p>
                      ))}
                  </td>
                  {hasStates && <td>{state && <StatusBadge state={state} />}</td>}
                </tr>
              ))}
            </tbody>
          );
        })}
      </table>
    </section>
  );
}
