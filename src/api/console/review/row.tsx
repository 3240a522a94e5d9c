import { nounOn } from '../../../domain/campaigns/entity.js';
import { describeValue } from '../../../domain/campaigns/fields.js';
import type { PlanRow, Step } from '../../../domain/changes/plan.js';
import { changesOf, stepTitle } from '../../../domain/changes/preview.js';
import { amountChangesOf } from '../../../domain/changes/spend.js';
import type { RowView } from '../../../services/changes/proposal-view.js';
import type { Observation } from '../../../store/changes/observations.js';
import { Badge, Card, Icon, inWords, NextTry, Notice, StatusBadge, useRefusal } from '../ui/index.js';
import { AtomicChanges } from './atomic.js';
import { effectOfRow } from './effect.js';
import type { RowTrend } from './read.js';
import { Results, TrendCharts } from './results.js';

const LONG_VALUE = 40;

interface RowProps {
  view: RowView;
  actionId: string;
  selectable?: boolean;
  observations: Observation[];
  trend?: RowTrend;
}

export function RowCard({ view, actionId, selectable, observations, trend }: RowProps) {
  const { row, state, steps } = view;
  const { account, entity } = row;
  return (
    <Card
      title={<RowName row={row} selectable={selectable} />}
      description={`${inWords(nounOn(account.platform, entity.type))} ${entity.id ?? '(new)'} · ${account.name}`}
      actions={state && <StatusBadge state={state} />}
    >
      {row.steps.map((step) => {
        if (step.op === 'atomic') return <AtomicChanges key={step.id} step={step} row={row} actionId={actionId} />;
        const record = state ? steps.find(({ id }) => id === step.id) : undefined;
        return (
          <div key={step.id} class="stack tight">
            {step.op !== 'update' && (
              <p class="row">
                <strong>{stepTitle(step, account)}</strong> {record?.resultId}{' '}
                {record && row.steps.length > 1 && <StatusBadge state={record.state} />}
              </p>
            )}
            <Changes step={step} row={row} large />
          </div>
        );
      })}
      <Reasons view={view} />
      {trend && <TrendCharts row={row} trend={trend} />}
      <Results row={row} observations={observations} />
    </Card>
  );
}

/** The entity's name, which is also the label of its tick. A refused decision keeps its ticks. */
export function RowName({ row, selectable, note }: { row: PlanRow; selectable?: boolean; note?: string }) {
  const isTicked = useRefusal()?.values.getAll('row').includes(row.id) ?? true;
  const name = (
    <span>
      {row.entity.name}
      {note && <span class="soft"> {note}</span>}
    </span>
  );
  if (!selectable) return name;
  return (
    <label class="check">
      <input
        type="checkbox"
        name="row"
        value={row.id}
        checked={isTicked}
        data-group={row.group}
        data-currency={row.account.currency}
        data-effect={String(effectOfRow(row))}
      />
      {name}
    </label>
  );
}

/** Each field that a step sets, with its old value if it has one. */
export function Changes({ step, row, large }: { step: Step; row: PlanRow; large?: boolean }) {
  const amounts = amountChangesOf(row);
  return (
    <dl class={large ? 'changes large' : 'changes'}>
      {changesOf(step).map(({ field, label, before, after }) => {
        const [from = '', to = ''] = [before, after].map((value) => describeValue(field, value, row.account.currency));
        const amount = step.op === 'update' && amounts.find((one) => one.field === field && one.before > 0n);
        return (
          <div key={field}>
            <dt>{label}</dt>
            <dd class={from.length + to.length > LONG_VALUE ? 'long' : undefined}>
              {step.op === 'update' ? (
                <>
                  <del>{from}</del>
                  {large ? <Icon name="arrow" /> : <span aria-hidden="true">→</span>}
                  <span class="unseen"> to </span>
                  <ins>{to}</ins>
                </>
              ) : (
                to
              )}
              {amount && <Badge>{percent.format(Number(amount.after) / Number(amount.before) - 1)}</Badge>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', maximumFractionDigits: 1 });

/** Why a row waits, or did not land. */
export const Reasons = ({ view: { reasons, state, nextAttemptAt } }: { view: RowView }) => (
  <>
    {reasons.map(({ message }) => (
      <Notice key={message} tone={nextAttemptAt || state === 'verified' ? 'warn' : 'bad'}>
        {message}
        <NextTry at={nextAttemptAt} />
      </Notice>
    ))}
  </>
);
