import { ENTITY_NOUNS } from '../../../domain/campaigns/entity.js';
import { type Branch, type CampaignBranch, createStepOf } from '../../../domain/changes/launch-tree.js';
import { hasSucceeded, isOpen } from '../../../domain/changes/status.js';
import { groupBy } from '../../../domain/collections.js';
import { formatMoney, sum } from '../../../domain/money.js';
import { abridged, plural } from '../../../domain/text.js';
import type { ProposalView, RowView } from '../../../services/changes/proposal-view.js';
import { Card, Disclosure, Fact, Facts, NextTry, Notice } from '../ui/index.js';
import type { Launching } from './launch-row.js';

const MOST_NAMES = 5;
const MOST_TROUBLES = 20;

const nounOf = ({ row }: RowView) => (row.steps[0]?.op === 'upload' ? 'file' : ENTITY_NOUNS[row.entity.type]);

/** How far each kind has got, then what went wrong or waits, with rows that say the same said once. */
export function Progress({ view }: { view: ProposalView }) {
  const rows = view.rows.filter(({ state }) => state && state !== 'excluded');
  if (rows.length === 0) return null;
  const troubles = groupBy(
    rows.filter(({ reasons }) => reasons.length > 0).sort((a, b) => urgencyOf(a) - urgencyOf(b)),
    ({ reasons }) => reasons[0]?.message,
  );
  return (
    <Card title="Progress">
      <dl class="stats">
        {[...groupBy(rows, nounOf)].map(([noun, own]) => {
          const done = own.filter(({ state }) => state && hasSucceeded(state)).length;
          return (
            <div key={noun}>
              <dt>{`${done} of ${plural(own.length, noun)} ${noun === 'file' ? 'sent' : 'built'}`}</dt>
              <dd>
                <progress value={done} max={own.length} aria-label={`${noun}s`} />
              </dd>
            </div>
          );
        })}
      </dl>
      {[...troubles].slice(0, MOST_TROUBLES).map(([message, own]) => (
        <Trouble key={message} message={message} rows={own} />
      ))}
      {troubles.size > MOST_TROUBLES && <p class="soft">{troubles.size - MOST_TROUBLES} more are on the ads below.</p>}
    </Card>
  );
}

/** What failed comes before what was skipped because of it, and that before what only waits. */
const urgencyOf = ({ state }: RowView) =>
  state && (isOpen(state) || state === 'verified') ? 2 : Number(state === 'skipped');

function Trouble({ message, rows }: { message: string | undefined; rows: RowView[] }) {
  const [first] = rows;
  const names = rows.map(({ row }) => row.entity.name);
  return (
    <Notice tone={first && urgencyOf(first) === 2 ? 'warn' : 'bad'}>
      <strong>{abridged(names, MOST_NAMES)}:</strong> {message}
      <NextTry at={first?.nextAttemptAt} />
    </Notice>
  );
}

export function Budgets({ launch, tree }: { launch: Launching; tree: CampaignBranch[] }) {
  const { plan } = launch.view.proposal;
  const money = (amount: string | bigint) => formatMoney(amount, plan.rows[0]?.account.currency ?? '');
  const budgets = tree
    .flatMap((campaign): Branch<unknown>[] => [campaign, ...campaign.children])
    .filter(({ id }) => launch.rows.get(id)?.state !== 'excluded')
    .map((branch) => ({ ...(branch.row ? createStepOf(branch.row).set : plan.launch?.existing[branch.id]), ...branch }))
    .filter(({ dailyBudget, lifetimeBudget }) => dailyBudget ?? lifetimeBudget);
  const added = budgets.flatMap(({ row }) => row?.budgets ?? []).map(({ dailyAfter = '0' }) => BigInt(dailyAfter));
  if (budgets.length === 0) return null;
  return (
    <Card
      title={added.length > 0 ? `${money(sum(added))} a day in new budgets` : 'No new budget'}
      description="Everything is created paused. These budgets pay for it once it is switched on, which needs its own approval."
    >
      <Disclosure summary={plural(budgets.length, 'budget')} open={budgets.length <= 12}>
        <Facts>
          {budgets.map(({ id, name, row, status, dailyBudget, lifetimeBudget }) => (
            <Fact key={id} term={`${name} (${row ? 'new' : `exists, ${status}`})`}>
              <strong>{dailyBudget ? `${money(dailyBudget)} a day` : `${money(lifetimeBudget ?? '0')} in all`}</strong>
            </Fact>
          ))}
        </Facts>
      </Disclosure>
    </Card>
  );
}
