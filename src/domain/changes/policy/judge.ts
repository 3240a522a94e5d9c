import { groupBy, present } from '../../collections.js';
import type { Reason } from '../../refusal.js';
import type { PlanRow } from '../plan.js';
import { HELD } from '../restores.js';
import { canRaiseSpend } from '../spend.js';
import { type AccountFacts, accountLimit, entityLimit } from './cumulative-rules.js';
import { EDIT_RULES } from './edit-rules.js';
import { type MonthlyBudget, monthlyLimit } from './monthly-budget.js';
import { type Finding, ROW_RULES } from './row-rules.js';
import { type Policy, type PolicySettings, settingsFor } from './settings.js';

const RULES = [...ROW_RULES, ...EDIT_RULES];

export interface PolicyFacts {
  policy: Policy;
  accounts: Map<string, AccountFacts>;
  /** Those that cover an account where something rises. */
  monthlyBudgets?: MonthlyBudget[];
  /** The database was restored, and nobody has resumed since. */
  held?: boolean;
  /** Until then, after a restore, automatic mode approves nothing. */
  askUntil?: Date | null;
  now: Date;
}

export interface Verdict {
  allowed: boolean;
  policyVersion: number;
  /** What blocks, or else each check that was passed. */
  reasons: (Reason & { rowId?: string })[];
}

/** A change is not let through on the promise of a revert that policy would refuse. A freeze may have ended by then. */
function revertObjection(row: PlanRow, settings: PolicySettings): Finding | undefined {
  if (!row.revert) return undefined;
  const objectionTo = (judged: PlanRow) =>
    ROW_RULES.map((rule) => rule(judged, settings, { enabled: true, frozen: false })).find((one) => one?.blocks);
  const found = objectionTo(row) ? undefined : objectionTo(row.revert);
  return found && { ...found, message: `It could not be put back: ${found.message}` };
}

/** Taken when a plan is proposed, when it is approved, and for each row just before it is written, as part of its `batch`. */
export function judge(
  rows: PlanRow[],
  { policy, held, accounts, monthlyBudgets = [], now }: PolicyFacts,
  batch = rows,
): Verdict {
  if (held) return { allowed: false, policyVersion: policy.version, reasons: [HELD] };
  const blocking: Verdict['reasons'] = [];
  const passed = new Map<string, Reason>();
  const note = (finding: Finding | undefined, rowId?: string) => {
    if (!finding) return;
    const { code, message } = finding;
    if (finding.blocks) blocking.push({ code, message, ...(rowId && { rowId }) });
    else passed.set(message, { code, message });
  };

  for (const [accountId, accountRows] of groupBy(rows, (row) => row.account.id)) {
    const settings = settingsFor(policy, accountId);
    const facts = present(accounts.get(accountId), `policy facts of account ${accountId}`);
    for (const row of accountRows) {
      for (const rule of RULES) note(rule(row, settings, facts), row.id);
      note(entityLimit(row, settings, facts), row.id);
      note(revertObjection(row, settings), row.id);
    }
    if (!accountRows.some(canRaiseSpend)) continue;
    const accountBatch = batch.filter((row) => row.account.id === accountId);
    note(accountLimit(accountBatch, settings, facts, now));
  }

  for (const budget of monthlyBudgets) {
    const isConcerned = (row: PlanRow) => canRaiseSpend(row) && budget.accounts.some(({ id }) => id === row.account.id);
    if (rows.some(isConcerned)) note(monthlyLimit(batch, budget, now));
  }

  if (blocking.length > 0) return { allowed: false, policyVersion: policy.version, reasons: blocking };
  const always = { code: 'not_protected', message: 'Nothing that it changes is protected.' };
  return { allowed: true, policyVersion: policy.version, reasons: [always, ...passed.values()] };
}
