import { FIELD_LABELS } from '../../campaigns/fields.js';
import { abs, formatMoney, percentOf, sum } from '../../money.js';
import type { Reason } from '../../refusal.js';
import { RESULT_NOUNS } from '../../reporting/figures.js';
import type { PlanRow, TargetMove } from '../plan.js';
import { amountChangesOf, dailyAfter, isPause, lowersSpend, raisesAmount, resumes } from '../spend.js';
import { amountIn } from './amounts.js';
import type { PolicySettings } from './settings.js';

/** A rule says nothing when it does not concern the row. */
export type Finding = Reason & { blocks: boolean };
export type RowRule = (
  row: PlanRow,
  settings: PolicySettings,
  account: { enabled: boolean; frozen: boolean; targetMoves?: TargetMove[] },
) => Finding | undefined;

export const pass = (code: string, message: string): Finding => ({ code, message, blocks: false });
export const block = (code: string, message: string): Finding => ({ code, message, blocks: true });

export const disabledAccount = ({ account }: PlanRow): Reason => ({
  code: 'account_disabled',
  message: `"${account.name}" is no longer enabled in this workspace.`,
});

const connection: RowRule = (row, _settings, { enabled }) =>
  enabled ? undefined : { ...disabledAccount(row), blocks: true };

const freeze: RowRule = (row, _settings, { frozen }) => {
  if (!frozen) return undefined;
  if (isPause(row) || (row.reverses && lowersSpend(row))) {
    return pass('allowed_in_freeze', 'A freeze still admits pauses, and undos that lower spend.');
  }
  return block('frozen', `Changes to "${row.account.name}" are frozen. An owner or admin must unfreeze them first.`);
};

const protection: RowRule = ({ entity }, settings) => {
  const id = [entity.id, ...entity.parentIds].find((id) => id && settings.protectedEntities.includes(id));
  if (!id) return undefined;
  const subject = id === entity.id ? `"${entity.name}"` : `${id}, above "${entity.name}",`;
  return block('protected_entity', `${subject} is protected. An owner can take it off protectedEntities.`);
};

const sizeOfChange: RowRule = (row, { maxChangePercent }) => {
  const changes = amountChangesOf(row);
  if (changes.length === 0) return undefined;
  if (row.reverses)
    return pass('undo_exempt', 'An undo restores an earlier amount, so the percentage limit does not apply.');
  for (const { field, before, after } of changes) {
    const most = percentOf(before, maxChangePercent);
    if (abs(after - before) <= most) continue;
    const [from, to, limit] = [before, after, most].map((amount) => formatMoney(amount, row.account.currency));
    const change = `The ${FIELD_LABELS[field].toLowerCase()} of "${row.entity.name}" would go from ${from} to ${to}.`;
    return block('change_too_large', `${change} One change may move it by at most ${maxChangePercent}% (${limit}).`);
  }
  return pass('within_change_limit', `No amount moves by more than ${maxChangePercent}%.`);
};

const measuredResults: RowRule = (row, { increaseNeedsResults }) => {
  if (!increaseNeedsResults || row.reverses || !raisesAmount(row)) return undefined;
  const { evidence } = row;
  if (evidence && BigInt(evidence.spend) > 0n && evidence.results > 0) {
    return pass('results_measured', 'What is raised has measured spend and results.');
  }
  const missing = evidence
    ? `had no ${BigInt(evidence.spend) > 0n ? RESULT_NOUNS[evidence.resultKind] : 'spend'} from ${evidence.from} to ${evidence.to}`
    : 'has no recent figures. If it has been delivering, propose again after the next sync';
  return block(
    'no_measured_results',
    `An increase needs measured spend and results, and "${row.entity.name}" ${missing}.`,
  );
};

const ceiling: RowRule = (row, settings) => {
  const opened = row.budgets.filter((budget) => resumes(row) || dailyAfter(budget) > BigInt(budget.daily));
  if (opened.length === 0) return undefined;
  const { currency } = row.account;
  const [daily, most] = [sum(opened.map(dailyAfter)), amountIn(currency, settings.dailyBudgetCeiling)];
  const limit = `the ceiling of ${formatMoney(most, currency)} a day`;
  if (daily <= most) return pass('within_ceiling', `Budgets stay within ${limit}.`);
  const excess = `"${row.entity.name}" could spend ${formatMoney(daily, currency)} a day, above ${limit}.`;
  return block('above_ceiling', `${excess} Ask for less, or have an owner raise dailyBudgetCeiling.`);
};

export const ROW_RULES: RowRule[] = [connection, freeze, protection, sizeOfChange, measuredResults, ceiling];
