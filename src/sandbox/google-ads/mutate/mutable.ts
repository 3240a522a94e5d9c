import { checkAll, type Problem } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data } from '../vocabulary/schema.js';
import type { Staged } from '../world.js';
import { adContent, adInUse, identifyAd, newAd, searchAdLimit } from './ad-rules.js';
import { assetContent, idOfSameAsset } from './asset-rules.js';
import {
  euDeclaration,
  networks,
  newAdGroup,
  newCampaign,
  oneBiddingScheme,
  runDates,
  usableBudget,
} from './campaign-rules.js';
import { checkSharedSet, criterionId, newCriterion, newSignal } from './criterion-rules.js';
import { checkSplit, draftTreatment, experimentTerms, newArm, newExperiment, removeTrial } from './experiment-rules.js';
import {
  assetFits,
  assetGroupAddress,
  checkAssetGroup,
  checkCampaignAssets,
  labelFits,
  newAssetGroup,
  sharedSetUnused,
} from './link-rules.js';
import { bid, budgetAmount, budgetTerms, budgetUnused, roas, target } from './money-rules.js';
import { type Edit, nameAmong, needs, notLastAssetGroup, notNegative, type Rule, status, urls } from './rules.js';
import type { Transaction } from './transaction.js';

interface Creation {
  defaults?: Data;
  rules?: Rule[];
  /** Its id, where that follows from its content. Null for a link, which has none of its own. */
  idOf?: ((edit: Edit) => string | undefined) | null;
  /** Puts the id in its place, if that is not `id`. */
  identify?(edit: Edit, id: string): void;
  /** When it is there already: an error, or the old one untouched. Otherwise the new one replaces it. */
  again?: Problem['code'] | 'reuse';
}

/** `false` is an action that the operation does not have. */
export interface Mutable {
  /** As resource names spell it. */
  collection: string;
  /** The fields whose values lead its resource name. A create needs them all. */
  under?: string[];
  /** These hold for a create and for an update. */
  rules: Rule[];
  create: Creation | false;
  update?: Rule[] | false;
  remove?: Rule[] | false;
  /** The resources that a change leaves to be judged as a whole, each by its name. */
  wholes?(view: Transaction, change: Staged): [string, () => void][];
  /** Other fields of the operation, and fields of the resource that no read gives. */
  extras?: string;
  writeOnly?: string;
}

const ENABLED = { status: 'ENABLED' };
const POLICY_PARAMETER = 'policy_validation_parameter:message';
const EXEMPTIONS = 'exempt_policy_violation_keys:message[]';

const judging =
  (key: string, check: (view: Transaction, name: unknown) => void): Mutable['wholes'] =>
  (view, { after }) => [[String(after[key]), () => check(view, after[key])]];

/** What has links is judged with them. */
const isBare = (view: Transaction, links: ResourceType, owner: Data) => view.list(links, owner).length === 0;

const criterion = (type: ResourceType, parent: string, defaults: Data = { ...ENABLED, negative: false }): Creation => ({
  defaults,
  rules: [newCriterion(type)],
  idOf: criterionId(type, parent),
  identify: ({ after }, id) => Object.assign(after, { criterionId: id }),
});

const labelLink = (owner: ResourceType, again: Problem['code']): Mutable => ({
  collection: `${camel(owner)}Labels`,
  under: [owner, 'label'],
  rules: [labelFits(owner)],
  create: { idOf: null, again },
  update: false,
});

const assetLink = (type: ResourceType, owners: string[], again?: Problem['code']): Mutable => ({
  collection: `${camel(type)}s`,
  under: [...owners, 'asset', 'field_type'],
  rules: [status],
  create: { defaults: { ...ENABLED, source: 'ADVERTISER' }, rules: [assetFits(type)], idOf: null, again },
});

/** What `googleAds:mutate` can change, and the rules beyond those that hold for every resource. */
export const MUTABLE: Partial<Record<ResourceType, Mutable>> = {
  campaign: {
    collection: 'campaigns',
    rules: [
      status,
      nameAmong('campaign', 'campaignError.DUPLICATE_CAMPAIGN_NAME'),
      usableBudget,
      oneBiddingScheme,
      runDates,
      networks,
      urls,
      target('target_spend.cpc_bid_ceiling_micros'),
      target('maximize_conversions.target_cpa_micros'),
      bid('target_cpa.target_cpa_micros'),
      roas('maximize_conversion_value.target_roas'),
      roas('target_roas.target_roas'),
    ],
    create: {
      defaults: { ...ENABLED, experimentType: 'BASE', biddingStrategySystemStatus: 'ENABLED' },
      rules: [needs('name', 'advertising_channel_type', 'campaign_budget'), newCampaign],
    },
    wholes(view, { op, before, after }) {
      const declared = () => euDeclaration({ view, before, after, mask: [] });
      const branded = () => isBare(view, 'campaign_asset', after) && checkCampaignAssets(view, after.resourceName);
      return op === 'create' ? [[`${after.resourceName} itself`, () => checkAll([declared, branded])]] : [];
    },
  },
  campaign_budget: {
    collection: 'campaignBudgets',
    rules: [
      budgetAmount('amount_micros'),
      budgetAmount('total_amount_micros'),
      budgetTerms,
      nameAmong('campaign_budget', 'campaignBudgetError.DUPLICATE_NAME'),
    ],
    create: {
      defaults: { ...ENABLED, period: 'DAILY', type: 'STANDARD', deliveryMethod: 'STANDARD', explicitlyShared: true },
    },
    remove: [budgetUnused],
  },
  campaign_criterion: {
    collection: 'campaignCriteria',
    under: ['campaign'],
    rules: [status],
    create: criterion('campaign_criterion', 'campaign'),
  },
  ad_group: {
    collection: 'adGroups',
    rules: [
      status,
      nameAmong('ad_group', 'adGroupError.DUPLICATE_ADGROUP_NAME'),
      urls,
      bid('cpc_bid_micros'),
      bid('cpm_bid_micros'),
      target('target_cpa_micros'),
      roas('target_roas'),
    ],
    create: { defaults: ENABLED, rules: [needs('name', 'campaign'), newAdGroup] },
  },
  ad_group_ad: {
    collection: 'adGroupAds',
    under: ['ad_group'],
    rules: [status, searchAdLimit],
    create: { defaults: { ...ENABLED, adStrength: 'PENDING' }, rules: [needs('ad'), newAd], identify: identifyAd },
    extras: POLICY_PARAMETER,
  },
  ad: { collection: 'ads', rules: [adInUse, adContent], create: false, remove: false, extras: POLICY_PARAMETER },
  ad_group_criterion: {
    collection: 'adGroupCriteria',
    under: ['ad_group'],
    rules: [notNegative, status, urls, bid('cpc_bid_micros')],
    create: criterion('ad_group_criterion', 'adGroup'),
    extras: EXEMPTIONS,
  },
  shared_set: {
    collection: 'sharedSets',
    rules: [nameAmong('shared_set', 'sharedSetError.DUPLICATE_NAME')],
    create: { defaults: ENABLED, rules: [needs('name', 'type')] },
    remove: [sharedSetUnused],
  },
  shared_criterion: {
    collection: 'sharedCriteria',
    under: ['shared_set'],
    rules: [],
    create: criterion('shared_criterion', 'sharedSet', {}),
    update: false,
    wholes: judging('sharedSet', checkSharedSet),
  },
  campaign_shared_set: {
    collection: 'campaignSharedSets',
    under: ['campaign', 'shared_set'],
    rules: [],
    create: { defaults: ENABLED, idOf: null, again: 'mutateError.RESOURCE_ALREADY_EXISTS' },
    update: false,
  },
  asset: {
    collection: 'assets',
    rules: [urls, assetContent],
    create: { defaults: { source: 'ADVERTISER' }, idOf: idOfSameAsset, again: 'reuse' },
    remove: false,
    writeOnly: 'image_asset.data:bytes',
  },
  customer_asset: assetLink('customer_asset', []),
  campaign_asset: { ...assetLink('campaign_asset', ['campaign']), wholes: judging('campaign', checkCampaignAssets) },
  ad_group_asset: assetLink('ad_group_asset', ['ad_group']),
  asset_group: {
    collection: 'assetGroups',
    rules: [status, nameAmong('asset_group', 'assetGroupError.DUPLICATE_NAME', 128), assetGroupAddress, urls],
    create: { defaults: { ...ENABLED, adStrength: 'PENDING' }, rules: [needs('name', 'campaign'), newAssetGroup] },
    remove: [notLastAssetGroup],
    wholes: (view, { op, after }) =>
      op === 'create'
        ? [
            [
              `new ${after.id}`,
              () => isBare(view, 'asset_group_asset', after) && checkAssetGroup(view, after.resourceName),
            ],
          ]
        : [],
  },
  asset_group_asset: {
    ...assetLink('asset_group_asset', ['asset_group'], 'assetGroupAssetError.DUPLICATE_RESOURCE'),
    wholes: judging('assetGroup', checkAssetGroup),
  },
  asset_group_signal: {
    collection: 'assetGroupSignals',
    under: ['asset_group'],
    rules: [newSignal],
    create: { defaults: { approvalStatus: 'APPROVED' }, identify() {} },
    update: false,
    extras: EXEMPTIONS,
  },
  experiment: {
    collection: 'experiments',
    rules: [nameAmong('experiment', 'experimentError.DUPLICATE_EXPERIMENT_NAME', 1024), experimentTerms],
    create: {
      defaults: { status: 'SETUP' },
      rules: [needs('name', 'type'), newExperiment],
      identify: ({ after }, id) => Object.assign(after, { experimentId: id }),
    },
    remove: [removeTrial],
  },
  experiment_arm: {
    collection: 'experimentArms',
    under: ['experiment'],
    rules: [],
    create: { rules: [needs('name'), newArm], identify: draftTreatment },
    wholes: judging('experiment', checkSplit),
  },
  label: {
    collection: 'labels',
    rules: [nameAmong('label', 'labelError.DUPLICATE_NAME', 80)],
    create: { defaults: ENABLED, rules: [needs('name')] },
  },
  campaign_label: labelLink('campaign', 'campaignError.CAMPAIGN_LABEL_ALREADY_EXISTS'),
  ad_group_label: labelLink('ad_group', 'adGroupError.ADGROUP_LABEL_ALREADY_EXISTS'),
  ad_group_ad_label: labelLink('ad_group_ad', 'adGroupAdError.AD_GROUP_AD_LABEL_ALREADY_EXISTS'),
  ad_group_criterion_label: labelLink(
    'ad_group_criterion',
    'adGroupCriterionError.AD_GROUP_CRITERION_LABEL_ALREADY_EXISTS',
  ),
};
