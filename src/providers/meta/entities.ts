import type { z } from 'zod';
import type { AccountProfile } from '../../domain/access/account.js';
import type { Entity, EntityLevel } from '../../domain/campaigns/entity.js';
import type { EntityStatus } from '../../domain/campaigns/fields.js';
import { creativeFields, enhancementSwitchOf } from './creative-fields.js';
import type { BudgetUnit } from './currency.js';
import type { AdNode, accountNode } from './nodes.js';
import { targetingFields } from './targeting-fields.js';

const ACCOUNT_STATUSES: Record<number, string> = {
  1: 'active',
  2: 'disabled',
  3: 'unsettled',
  7: 'in_risk_review',
  8: 'settling',
  9: 'in_grace_period',
  100: 'closing',
  101: 'closed',
};

/** Meta still calls an account active when its spending limit has stopped every ad. A limit of 0 is none. */
function accountStatusOf({ account_status, spend_cap = 0, amount_spent = 0 }: z.infer<typeof accountNode>): string {
  if (account_status === 1 && BigInt(spend_cap) > 0n && BigInt(amount_spent) >= BigInt(spend_cap))
    return 'at_spend_cap';
  return ACCOUNT_STATUSES[account_status] ?? `status_${account_status}`;
}

export const toProfile = (node: z.infer<typeof accountNode>, unit: BudgetUnit): AccountProfile => ({
  externalId: node.id,
  name: node.name || node.id,
  currency: node.currency,
  timeZone: node.timezone_name,
  status: accountStatusOf(node),
  moneyStep: unit.step,
  minDailyBudget: unit.toMicros(node.min_daily_budget),
});

const LEGACY_OBJECTIVES: Record<string, string> = {
  CONVERSIONS: 'sales',
  PRODUCT_CATALOG_SALES: 'sales',
  LEAD_GENERATION: 'leads',
  LINK_CLICKS: 'traffic',
  BRAND_AWARENESS: 'awareness',
  REACH: 'awareness',
};

export const objectiveOf = (objective: string): string =>
  LEGACY_OBJECTIVES[objective] ?? objective.replace('OUTCOME_', '').toLowerCase();

const REVIEWS: Record<string, Entity['review']> = {
  IN_PROCESS: 'processing',
  PENDING_REVIEW: 'pending',
  DISAPPROVED: 'disapproved',
};

const DELIVERY_LIMITS: Record<string, string[]> = { LEARNING: ['learning'], FAIL: ['learning_limited'] };

function issuesOf({ issues_info = [], ad_review_feedback: feedback }: AdNode): string[] {
  const verdicts = [feedback?.global ?? {}, ...Object.values(feedback?.placement_specific ?? {})].flatMap(
    Object.entries,
  );
  return [
    ...verdicts.map(([policy, explanation]) => `${policy}: ${explanation}`),
    ...issues_info.map((issue) => issue.error_message ?? issue.error_summary ?? 'An unnamed issue'),
  ];
}

export function toEntity(type: EntityLevel, node: AdNode, unit: BudgetUnit): Entity {
  const { objective, targeting, creative } = node;
  const shown = creative ? creativeFields(creative) : {};
  const lifetimeBudget = unit.toMicros(node.lifetime_budget);
  return {
    type,
    id: node.id,
    effectiveStatus: node.effective_status,
    review: REVIEWS[node.effective_status] ?? null,
    issues: issuesOf(node),
    updatedAt: node.updated_time ?? null,
    remainingBudget:
      lifetimeBudget && node.budget_remaining !== undefined ? (unit.toMicros(node.budget_remaining) ?? '0') : null,
    fields: {
      name: node.name,
      status: node.status.toLowerCase() as EntityStatus,
      campaignId: node.campaign_id,
      adGroupId: node.adset_id,
      objective: objective && objectiveOf(objective),
      specialAdCategories: node.special_ad_categories?.filter((category) => category !== 'NONE'),
      dailyBudget: unit.toMicros(node.daily_budget),
      lifetimeBudget,
      bidStrategy: node.bid_strategy?.toLowerCase(),
      bid: unit.toMicros(node.bid_amount),
      startAt: node.start_time,
      endAt: node.end_time ?? node.stop_time,
      optimizationGoal: node.optimization_goal?.toLowerCase(),
      pixelId: node.promoted_object?.pixel_id,
      conversionEvent: node.promoted_object?.custom_event_type?.toLowerCase(),
      ...(targeting && targetingFields(targeting)),
      deliveryLimits: DELIVERY_LIMITS[node.learning_stage_info?.status ?? ''],
      beneficiary: node.dsa_beneficiary,
      payer: node.dsa_payor,
      conversionDomain: node.conversion_domain,
      ...(creative && { creativeId: creative.id, ...shown, ...enhancementSwitchOf(shown) }),
    },
  };
}
