import { isAdmin, type Membership, mayPropose, type Role, reachesAll } from '../../access/principal.js';
import { groupBy, sumOf } from '../../collections.js';
import { abs, larger, sum } from '../../money.js';
import type { Reason } from '../../refusal.js';
import { accountIdsOf, type PlanRow } from '../plan.js';
import { revertsOf } from '../schedule.js';
import { canRaiseSpend, dailyExposure, dailySpendChange, lowersSpend } from '../spend.js';
import { amountIn, isKnownCurrency } from './amounts.js';
import { APPROVER_RULES, type ApproverRule, MODES, type Mode, type Policy, settingsFor } from './settings.js';

export interface ApprovalTerms {
  mode: Mode;
  approver: ApproverRule;
  expiryMinutes: number;
}

const strictest = <T>(order: readonly [T, ...T[]], values: T[]): T =>
  order.findLast((value) => values.includes(value)) ?? order[0];

const sizeOf = (row: PlanRow) => larger(dailyExposure(row), abs(dailySpendChange([row])));

/** Across accounts, the strictest terms hold, and sizes add up as shares of each account's threshold. */
export function approvalTerms(rows: PlanRow[], policy: Policy, requesterRole: Role | null): ApprovalTerms {
  const accounts = [...groupBy(rows, (row) => row.account.id)].map(([accountId, accountRows]) => {
    const settings = settingsFor(policy, accountId);
    const moved = sum(accountRows.map((row) => larger(sizeOf(row), row.revert ? sizeOf(row.revert) : 0n)));
    const currency = accountRows[0]?.account.currency ?? '';
    // What cannot be sized counts as large, so that it can still be paused.
    const threshold = isKnownCurrency(currency) ? amountIn(currency, settings.largeChangeFrom) : 0n;
    return { settings, share: threshold === 0n ? 1 : Number(moved) / Number(threshold) };
  });
  const isLarge = sumOf(accounts, ({ share }) => share) >= 1;
  const all = accounts.map(({ settings }) => settings);
  const mode = strictest(
    MODES,
    all.map((settings) => settings.mode),
  );
  const needsPerson =
    !isAdmin(requesterRole) ||
    isLarge ||
    ![...rows, ...revertsOf(rows)].every(lowersSpend) ||
    all.some((one) => rows.length > one.automaticMaxRows);
  const approver = strictest(
    APPROVER_RULES,
    all.map((one) => (isLarge && one.largeChangeApprover) || one.approver),
  );
  return {
    mode: mode === 'automatic' && needsPerson ? 'ask' : mode,
    // A member cannot approve, so what a member proposes goes to the admins.
    approver: approver === 'requester' && requesterRole === 'member' ? 'any_admin' : approver,
    expiryMinutes: Math.min(...all.map((settings) => settings.expiryMinutes)),
  };
}

export const DIRECT_UPLOAD_TOOL = 'campaign_media';

/** An admin's image goes into an account's library unasked, since it shows to nobody and spends nothing. */
export const isDirectUpload = (tool: string, rows: PlanRow[], requesterRole: Role | null): boolean =>
  tool === DIRECT_UPLOAD_TOOL &&
  isAdmin(requesterRole) &&
  rows.every(({ steps }) => steps.every(({ op }) => op === 'upload'));

/** Where a proposal's requester and its workspace stand now, which may differ from when it was made. */
export interface Standing {
  requesterId: string;
  requesterRole: Role | null;
  /** The requester still reaches every account of the proposal. */
  requesterReaches: boolean;
  membersPropose: boolean;
  credentialUsable: boolean;
  workspacePlan: 'active' | 'preview';
}

export interface Approver extends Membership {
  userId: string;
}

export const APPROVER_DESCRIPTIONS: Record<ApproverRule, string> = {
  requester: 'the person whose agent proposed it',
  any_admin: 'an owner or admin of the workspace',
  second_person: 'an owner or admin other than the person whose agent proposed it',
};

/** Why this person may not approve, if they may not. */
export function approverProblem(
  rule: ApproverRule,
  requesterId: string,
  approver: Approver,
  rows: PlanRow[],
): Reason | undefined {
  if (!isAdmin(approver.role)) return { code: 'approver_not_admin', message: 'Only an owner or admin can decide.' };
  if (!reachesAll(approver, accountIdsOf(rows)))
    return { code: 'approver_lacks_access', message: 'The approver has no access to one of its accounts.' };
  const isRequester = approver.userId === requesterId;
  if ({ requester: isRequester, any_admin: true, second_person: !isRequester }[rule]) return undefined;
  return { code: 'wrong_approver', message: `Only ${APPROVER_DESCRIPTIONS[rule]} can approve this.` };
}

/** Why nobody may approve or apply the proposal any more, if that is so. */
export function standingProblem(standing: Standing): Reason | undefined {
  if (!standing.requesterReaches)
    return {
      code: 'requester_lacks_access',
      message: 'The person who proposed this no longer has access to its accounts.',
    };
  if (!mayPropose(standing.requesterRole, standing.membersPropose)) {
    return { code: 'requester_not_admin', message: 'The person who proposed this is no longer an owner or admin.' };
  }
  if (!standing.credentialUsable) {
    return { code: 'credential_revoked', message: 'The connection that proposed this was revoked or has expired.' };
  }
  return planProblem(standing);
}

const planProblem = ({ workspacePlan }: Standing): Reason | undefined =>
  workspacePlan === 'active'
    ? undefined
    : { code: 'plan_inactive', message: 'The workspace is in preview, which allows no changes.' };

/**
 * Why a row of a scheduled revert may not be written. Blocking it would keep a change that was approved only for a while,
 * so it does not depend on whoever proposed it, and needs its approver only if it can raise spend.
 */
export const revertProblem = (standing: Standing, approver: Approver, row: PlanRow): Reason | undefined =>
  planProblem(standing) ??
  (canRaiseSpend(row) ? approverProblem('any_admin', standing.requesterId, approver, [row]) : undefined);
