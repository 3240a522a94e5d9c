import { failure } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, idsIn, listAt } from '../vocabulary/schema.js';
import { type Edit, type Rule, required } from './rules.js';
import type { Transaction } from './transaction.js';

const CHANNELS: Record<string, string> = { SEARCH_CUSTOM: 'SEARCH', DISPLAY_CUSTOM: 'DISPLAY' };

export const refuseExperiment = (code: string, message: string, ...path: string[]) =>
  failure(`experimentError.${code}`, message, ...path);

export const newExperiment: Rule = ({ after }) => {
  if (!CHANNELS[String(after.type)])
    throw failure('fieldError.INVALID_VALUE', 'The sandbox runs custom Search and Display experiments only.', 'type');
  if (after.status !== 'SETUP') throw refuseExperiment('INVALID_STATUS', 'An experiment begins in SETUP.', 'status');
};

export const experimentTerms: Rule = ({ view, before, after }) => {
  const isChanged = (key: string) => after[key] !== before[key];
  if (before.status && isChanged('status'))
    throw refuseExperiment('STATUS_TRANSITION_INVALID', 'The status cannot be set to that.', 'status');
  if (isChanged('startDate') && before.status && before.status !== 'SETUP')
    throw refuseExperiment('START_DATE_ALREADY_PASSED', 'The start date cannot be changed now.', 'start_date');
  if (isChanged('startDate') && String(after.startDate) < view.today)
    throw refuseExperiment('CANNOT_SET_START_DATE_IN_PAST', 'The start date cannot be in the past.', 'start_date');
  if (after.endDate && String(after.endDate) < String(after.startDate ?? view.today))
    throw refuseExperiment('END_DATE_BEFORE_START_DATE', 'The end date is before the start date.', 'end_date');
};

/** Its control arm, then its treatment. */
export function armsOf(view: Transaction, experiment: Data | undefined, added: Data[] = []): (Data | undefined)[] {
  const arms = [...view.list('experiment_arm', experiment), ...added];
  return [arms.find(({ control }) => control), arms.find(({ control }) => !control)];
}

/** What must hold of the base campaign, both when the arms are made and when the experiment is scheduled. */
export function checkBase(view: Transaction, experiment: Data, name: unknown): Data {
  const refuse = (code: string, message: string) => failure(`experimentArmError.${code}`, message, 'campaigns');
  const campaign = view.named('campaign', name, 'campaigns');
  const budget = view.get(campaign.campaignBudget);
  if (campaign.status === 'REMOVED' || campaign.experimentType !== 'BASE')
    throw refuse('INVALID_CAMPAIGN_STATUS', 'The campaign cannot be part of an experiment.');
  if (campaign.advertisingChannelType !== CHANNELS[String(experiment.type)])
    throw refuseExperiment(
      'INVALID_CAMPAIGN_CHANNEL_TYPE',
      "The campaign's type does not go with the experiment's.",
      'campaigns',
    );
  if (budget?.explicitlyShared)
    throw refuse('CANNOT_ADD_CAMPAIGN_WITH_SHARED_BUDGET', 'The campaign has a shared budget.');
  if (budget?.period !== 'DAILY')
    throw refuse('CANNOT_ADD_CAMPAIGN_WITH_CUSTOM_BUDGET', 'The campaign has a total budget.');
  if (campaign.endDateTime && String(campaign.endDateTime) < String(experiment.endDate ?? ''))
    throw refuse('CANNOT_ADD_BASE_CAMPAIGN_WITH_DATE_RANGE', "The experiment's dates must lie within the campaign's.");
  const overlaps = (other: Data) =>
    other.status === 'ENABLED' &&
    String(other.endDate ?? '9999') >= String(experiment.startDate ?? view.today) &&
    listAt<string>(armsOf(view, other)[0], 'campaigns').includes(String(name));
  if (view.list('experiment').some(overlaps))
    throw refuseExperiment(
      'OVERLAPPING_MEMBERS_AND_DATE_RANGE',
      'The campaign is in another experiment on these dates.',
      'campaigns',
    );
  return campaign;
}

export const newArm: Rule = ({ view, after }) => {
  const refuse = (code: string, message: string, ...path: string[]) =>
    failure(`experimentArmError.${code}`, message, ...path);
  const experiment = view.linked(after, 'experiment');
  const arms = view.list('experiment_arm', experiment);
  const [base, second] = listAt<string>(after, 'campaigns');
  if (arms.length >= 2) throw refuse('EXPERIMENT_ARM_COUNT_LIMIT_EXCEEDED', 'An experiment has two arms.');
  if (arms.some(({ name }) => name === after.name))
    throw refuse('DUPLICATE_EXPERIMENT_ARM_NAME', 'The name is in use.', 'name');
  if (!after.control) {
    if (base) throw refuse('CANNOT_SET_TREATMENT_ARM_CAMPAIGN', 'A treatment arm names no campaign.', 'campaigns');
    return;
  }
  if (arms.some(({ control }) => control))
    throw refuseExperiment('CANNOT_HAVE_MULTIPLE_CONTROL_ARMS', 'It has a control arm.');
  if (!base) throw required('campaigns');
  if (second) throw refuse('TOO_MANY_CAMPAIGNS_IN_EXPERIMENT_ARM', 'An arm has one campaign.', 'campaigns');
  if (!experiment.suffix)
    throw refuse('CANNOT_MODIFY_CAMPAIGN_WITHOUT_SUFFIX_SET', 'The experiment has no suffix.', 'campaigns');
  checkBase(view, experiment, base);
};

export function checkSplit(view: Transaction, name: unknown): void {
  const [control, treatment] = armsOf(view, view.get(name)).map((arm) => Number(arm?.trafficSplit ?? 0));
  if (!control || !treatment || control + treatment !== 100)
    throw refuseExperiment(
      'SUM_TRIAL_ARM_TRAFFIC_UNEQUALS_TO_TRIAL_TRAFFIC_SPLIT_DENOMINATOR',
      'The two arms must add up to 100.',
    );
}

/** A campaign again, with all that is under it. Ad groups and ads get ids of their own. */
export function copyCampaign(view: Transaction, source: Data, changes: Data): Data {
  const { name: customer, newId } = view.account;
  const copy = (type: ResourceType, collection: string, original: Data, own: Data): Data => {
    const id = newId();
    const made = { ...original, id, resourceName: `${customer}/${collection}/${id}`, ...own };
    view.imply(type, made);
    return made;
  };
  const copyUnder = (types: ResourceType[], parent: ResourceType, from: Data, to: Data) => {
    for (const type of types)
      for (const one of view.live(type, from)) {
        const resourceName = String(one.resourceName).replace(/\d+(?=~)/, String(to.id));
        view.imply(type, { ...one, resourceName, [camel(parent)]: to.resourceName });
      }
  };
  const campaign = copy('campaign', 'campaigns', source, {
    baseCampaign: source.baseCampaign ?? source.resourceName,
    ...changes,
  });
  copyUnder(['campaign_criterion', 'campaign_asset', 'campaign_shared_set'], 'campaign', source, campaign);
  for (const original of view.live('ad_group', source)) {
    const baseAdGroup = original.baseAdGroup ?? original.resourceName;
    const group = copy('ad_group', 'adGroups', original, { campaign: campaign.resourceName, baseAdGroup });
    copyUnder(['ad_group_criterion', 'ad_group_asset'], 'ad_group', original, group);
    for (const link of view.live('ad_group_ad', original)) {
      const content = view.get((link.ad as Data).resourceName) ?? {};
      const ad = copy('ad', 'ads', content, { own: { ...(content.own as Data), adGroup: group.resourceName } });
      const resourceName = `${customer}/adGroupAds/${group.id}~${idsIn(ad.resourceName)}`;
      view.imply('ad_group_ad', { ...link, resourceName, adGroup: group.resourceName, ad: { ...ad, own: undefined } });
    }
  }
  return campaign;
}

/** Once both arms are there, the treatment gets a draft of the control's campaign. */
export function draftTreatment({ view, after }: Edit): void {
  const experiment = view.linked(after, 'experiment');
  const [control, treatment] = armsOf(view, experiment, [after]);
  const base = view.get(listAt<string>(control, 'campaigns')[0]);
  if (!base || !treatment) return;
  const draft = copyCampaign(view, base, { name: `${base.name} ${experiment.suffix}`, experimentType: 'DRAFT' });
  const inDesignCampaigns = [draft.resourceName];
  if (treatment === after) after.inDesignCampaigns = inDesignCampaigns;
  else view.imply('experiment_arm', { ...treatment, inDesignCampaigns });
}

export const removeTrial: Rule = ({ view, before }) => {
  const trial = view.get(listAt<string>(armsOf(view, before)[1], 'campaigns')[0]);
  if (trial) view.imply('campaign', { ...trial, status: 'REMOVED' });
};
