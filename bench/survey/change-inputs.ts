import { SEARCH_AD } from '../../test/google-ads/builds.js';
import { briefFor, TEXTS } from '../../test/support/brief.js';
import { draftInput } from '../../test/support/drafts.js';
import type { Json } from '../../test/support/meta.js';
import { draftOfAds } from '../launch.js';
import { type Inputs, REASON } from './case.js';
import { connectionOf, type Scene } from './scene.js';

export async function pausedAd({ agent, land, spareAd }: Scene) {
  const proposal = await agent.propose('campaigns_pause', spareAd());
  await land(proposal);
  return proposal;
}

export function changeInputs(scene: Scene): Inputs {
  const { agent, meta, dice, account, google, campaign, ads, fresh, land } = scene;
  const accountId = account.id;
  const launch = async () => ({ ...(await briefFor(meta, account, fresh('Packs'))), ...TEXTS });
  const saved = async () => (await agent.call('campaign_drafts', await draftOfAds(scene, account, 10))).draftId;
  return {
    campaigns_pause: () => ({ ...campaign(), ...REASON }),
    campaigns_set_status: () => ({ ...campaign(), status: 'PAUSED', ...REASON }),
    campaigns_change_budget: () => ({ ...campaign(), direction: 'decrease', unit: 'percent', value: 10, ...REASON }),
    'changes_propose, 50 rows': () => ({ rows: ads(50).map((ad) => ({ ...ad, status: 'PAUSED' })), ...REASON }),
    changes_withdraw: async () => ({ actionId: (await agent.shiftBudget(campaign(), -5)).actionId }),
    actions_undo: async () => ({ actionId: (await pausedAd(scene)).actionId }),
    jobs_status: async () => ({ kind: 'action', id: (await agent.shiftBudget(campaign(), -5)).actionId }),
    campaigns_create_draft: async () => ({ ...(await draftInput(meta, account)), name: fresh('Boots'), ...REASON }),
    launch_brief: () => ({ restart: true, accountId, purpose: fresh('Packs'), target: 'new' }),
    campaigns_launch: launch,
    async campaigns_launch_activate() {
      const proposal = await agent.call('campaigns_launch', await launch());
      await land(proposal);
      return { accountId, launchId: proposal.actionId };
    },
    'campaign_drafts, save': () => draftOfAds(scene, account, 10),
    'campaign_drafts, validate': async () => ({ operation: 'validate', draftId: await saved() }),
    async campaigns_publish_draft() {
      const draftId = await saved();
      await agent.call('campaign_drafts', { operation: 'validate', draftId });
      return { draftId };
    },
    campaign_templates: () => ({
      ...{ operation: 'create', name: fresh('Sales'), channel: 'Meta Ads', view: 'campaigns' },
      payload: { objective: 'Sales', countries: ['US'] },
    }),
    campaigns_duplicate_to_draft: () => ({ accountId, entityId: campaign().entityId, ...REASON }),
    campaigns_split_test: () => ({
      ...{ accountId, entityId: scene.source.source_adset_id, name: fresh('Ages'), variable: 'audience' },
      ...{ variants: [{ ageMax: dice.between(30, 50) }], ...REASON },
    }),
    async findings_apply_to_draft() {
      const { findings } = await agent.call('findings_review', { family: 'tracking', limit: 200 });
      const fixable = findings.filter(({ id }: Json) => id.endsWith('missing_utm_tags'));
      return { findingIds: [dice.pick<Json>(fixable).id], ...REASON };
    },
    'google_ads_build, 100 keywords': () => ({
      accountId: google.id,
      campaign: { name: fresh('Boots'), type: 'search', dailyBudget: 20, locations: ['US'] },
      adGroups: [{ name: 'Boots', keywords: Array.from({ length: 100 }, () => fresh('boots')), ads: [SEARCH_AD] }],
      ...REASON,
    }),
    async google_ads_edit() {
      const { entities } = await agent.call('reporting_overview', { accountIds: [google.id] });
      const searches = entities.filter(({ channel, status }: Json) => channel === 'search' && status === 'ACTIVE');
      const changes = [{ campaignId: dice.pick<Json>(searches).id, add: { negativeKeywords: [fresh('free')] } }];
      return { accountId: google.id, changes, ...REASON };
    },
    workflows_manage: () => ({ operation: 'create', templateId: 'stop_loss', timeZone: 'UTC' }),
    knowledge_manage: () => ({
      operation: 'create',
      fields: { name: fresh('Weekly review'), prompt: 'Compare the last two weeks, and name what moved most.' },
    }),
    accounts_update: () => ({ accountId: scene.anyAccountId(), enabled: true }),
    integrations_connect: () => ({ provider: 'meta' }),
    integrations_update: async () => ({ connectionId: (await connectionOf(agent, 'meta')).connectionId }),
  };
}
