import { setTimeout as sleep } from 'node:timers/promises';
import { daysBefore } from '../../src/domain/days.js';
import { FOLDERS } from '../../test/support/drive.js';
import type { Inputs } from './case.js';
import { connectionOf, type Scene } from './scene.js';

const language = 'en';

export function readInputs({
  agent,
  dice,
  account,
  google,
  automation,
  anyAccountId,
  campaign,
  period,
}: Scene): Inputs {
  const none = () => ({});
  const live = (accountId: string, level: string) => {
    const { from: since, to: until } = period(14);
    return { accountId, level, since, until };
  };
  const workflow = { operation: 'workflow', automationId: automation.automationId, definition: automation.definition };
  const figure = (name: string, value: number) => ({ name, value, quote: `${name} ${value}` });
  const figures = [figure('budget', 9000), figure('spent', 4100), figure('daysElapsed', 12), figure('daysTotal', 30)];
  return {
    accounts_list: none,
    reporting_overview: none,
    'reporting_overview, one account for 60 days': () => ({ accountIds: [anyAccountId()], ...period(60) }),
    'reporting_overview, one campaign': () => ({ entityIds: [campaign().entityId] }),
    pacing_review: none,
    accounts_targets: () => ({ operation: 'list' }),
    campaigns_structure: () => ({ accountId: anyAccountId() }),
    'campaigns_structure, Google': () => ({ accountId: google.id }),
    findings_review: none,
    portfolio_review: () => ({ language }),
    budget_recommend: () => ({ language, accountId: anyAccountId() }),
    performance_diagnose() {
      const after = period(14);
      return { language, accountId: anyAccountId(), before: daysBefore(after.from, 14), after };
    },
    metric_compare: () => ({ observed: dice.between(10, 60), target: 30 }),
    planning_calculate: () => ({
      currency: 'USD',
      evidence: 'From the media plan',
      calculation: { kind: 'pacing', ...Object.fromEntries(figures.map(({ name, value }) => [name, value])) },
    }),
    business_review: () => ({
      userStatement: figures.map(({ quote }) => quote).join(' and '),
      ...{ language, currency: 'USD', review: { kind: 'pacing', figures } },
    }),
    changes_review: () => ({ language, accountId: account.id }),
    creative_insights: none,
    creative_market_evidence: none,
    creative_review: () => ({ language }),
    'performance_period, ads': () => live(anyAccountId(), 'ad'),
    'performance_period, Google campaigns': () => live(google.id, 'campaign'),
    search_terms_review: () => ({ accountId: google.id }),
    metrics_daily: () => period(30),
    saas_performance: () => period(30),
    store_revenue: () => period(300),
    store_orders: () => period(90),
    store_customers: () => ({ search: String(dice.between(100, 999)) }),
    store_products: none,
    campaigns_setup: () => ({ accountIds: [anyAccountId()] }),
    targeting_options: () => ({ platform: 'meta', accountId: anyAccountId(), kind: 'interest', query: 'hik' }),
    google_ads_library: () => ({ accountId: google.id }),
    // Google takes one request a second, and the wait for it is not the tool's work.
    google_keyword_planner: () => sleep(1000, { accountId: google.id, mode: 'ideas', keywords: ['hiking boots'] }),
    audience_estimate: () => ({ accountId: anyAccountId(), ageMinimum: 25, ageMaximum: 54, countries: ['US'] }),
    signals_review: none,
    drive_folder: () => ({ folderId: FOLDERS.large }),
    campaign_media: () => ({ operation: 'list', platform: 'meta', accountId: anyAccountId() }),
    actions_recent: none,
    changes_history: none,
    'jobs_status, the latest actions': () => ({ kind: 'action' }),
    integrations_status: none,
    integrations_catalog: none,
    integrations_detail: async () => ({ connectionId: (await connectionOf(agent, 'meta')).connectionId }),
    workflows_list: none,
    workflows_preview: () => workflow,
    'workflows_preview, a replay': () => ({ ...workflow, replay: true }),
    channels_manage: () => ({ operation: 'list' }),
    knowledge_skills: none,
    conversation_recall: () => ({ query: 'campaign' }),
  };
}
