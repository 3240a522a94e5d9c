import { z } from 'zod';
import type { Layers } from '../../layered-settings.js';
import { isAmount } from './amounts.js';

/** Each list runs from the most lenient to the strictest. */
export const MODES = ['automatic', 'ask', 'suggest'] as const;
export const APPROVER_RULES = ['any_admin', 'requester', 'second_person'] as const;
export type Mode = (typeof MODES)[number];
export type ApproverRule = (typeof APPROVER_RULES)[number];

const AMOUNT_FORM = 'Write a currency code and an amount, such as "USD 1000"';
const amount = z.string(AMOUNT_FORM).refine(isAmount, AMOUNT_FORM);
const percent = z.number().min(0).max(10_000);

export const policySettings = z.strictObject({
  mode: z.enum(MODES),
  expiryMinutes: z.int().min(1).max(10_080),
  maxChangePercent: percent,
  increaseNeedsResults: z.boolean(),
  maxBlockedConversionsPercent: z.number().min(0).max(100),
  dailyBudgetCeiling: amount,
  windowHours: z.int().min(1).max(720),
  entityIncreasePercent: percent,
  accountIncreasePercent: percent,
  accountIncreaseAllowance: amount,
  protectedEntities: z.array(z.string().regex(/^\d+$/, 'Use the ids of campaigns, ad sets or ads')).max(1000),
  approver: z.enum(APPROVER_RULES),
  largeChangeFrom: amount,
  largeChangeApprover: z.enum(APPROVER_RULES).nullable(),
  automaticMaxRows: z.int().min(1).max(500),
});
export type PolicySettings = z.infer<typeof policySettings>;

export const DEFAULT_POLICY: PolicySettings = {
  mode: 'ask',
  expiryMinutes: 30,
  maxChangePercent: 30,
  increaseNeedsResults: true,
  maxBlockedConversionsPercent: 20,
  dailyBudgetCeiling: 'USD 1000',
  windowHours: 24,
  entityIncreasePercent: 75,
  accountIncreasePercent: 25,
  accountIncreaseAllowance: 'USD 250',
  protectedEntities: [],
  approver: 'requester',
  largeChangeFrom: 'USD 500',
  largeChangeApprover: null,
  automaticMaxRows: 10,
};

/** One version of a workspace's policy. It holds only what differs from the defaults. */
export type Policy = Layers<PolicySettings>;

export const NO_POLICY: Policy = { version: 0, workspace: {}, accounts: {} };

export function settingsFor(policy: Policy, accountId?: string): PolicySettings {
  const override = accountId ? policy.accounts[accountId] : undefined;
  // An account's list adds to the workspace's, so that an override cannot drop a protection by accident.
  const protectedEntities = [...(policy.workspace.protectedEntities ?? []), ...(override?.protectedEntities ?? [])];
  return { ...DEFAULT_POLICY, ...policy.workspace, ...override, protectedEntities };
}
