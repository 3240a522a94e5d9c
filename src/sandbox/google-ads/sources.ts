import type { Day } from '../../domain/days.js';
import type { Entity } from './account.js';
import { type Delivery, partOf, type Weight } from './delivery.js';
import { categoryOf } from './segments.js';
import { servedBy } from './statuses.js';
import type { View } from './view.js';
import type { ResourceType } from './vocabulary/fields.js';
import { type Data, valueAt } from './vocabulary/schema.js';

/** An ad or an asset group whose delivery counts towards a row, whole or in part. */
export interface Source {
  entity: Entity;
  part?: (whole: Delivery) => Delivery;
  /** In place of the entity's own delivery. */
  on?: (day: Day) => Delivery | undefined;
}

export type Sources = (view: View, data: Data) => Source[];

const whole = (view: View, served: Data[]): Source[] =>
  served.flatMap((data) => view.account.get(data.resourceName) ?? []).map((entity) => ({ entity }));

export const ofItself: Sources = (view, data) => whole(view, [data]);
export const ofAdGroup: Sources = (view, group) => whole(view, view.list('ad_group_ad', group));
export const ofCampaign: Sources = (view, campaign) => whole(view, servedBy(view, campaign));
export const ofCustomer = (view: View): Source[] => view.list('campaign').flatMap((one) => ofCampaign(view, one));
export const ofBudget: Sources = (view, budget) =>
  view.list('campaign', budget).flatMap((one) => ofCampaign(view, one));

export const ofConversionAction: Sources = (view, action) =>
  action.primaryForGoal ? ofCustomer(view).filter(({ entity }) => categoryOf(entity) === action.category) : [];

const QUALITIES = [1, 1.25, 0.7, 1.1, 0.85];

/** The share of `sources` that falls to `one` among its peers. The first of them get the most, and what was added after the seed gets none. */
function shared({ account }: View, sources: Source[], all: Data[], one: Data | undefined): Source[] {
  const peers = all.filter(({ resourceName }) => account.get(resourceName)?.versions[0]?.from === account.firstDay);
  const index = peers.findIndex((peer) => peer.resourceName === one?.resourceName);
  const weights = peers.map(
    (peer, at) => (valueAt(peer, ['own', 'weight']) ?? [1 / (at + 1.5), QUALITIES[at % QUALITIES.length]]) as Weight,
  );
  const part = partOf(weights, index);
  return index < 0 ? [] : sources.map(({ entity }) => ({ entity, part }));
}

/** For the views of keywords, ages and genders: an ad group's criteria of one type divide its delivery. */
export const ofCriterion =
  (viewType: ResourceType): Sources =>
  (view, data) => {
    const { ad_group: group = {}, ad_group_criterion: criterion } = view.lineage(viewType, data);
    const peers = view
      .list('ad_group_criterion', group)
      .filter((peer) => peer.type === criterion?.type && !peer.negative);
    return shared(view, ofAdGroup(view, group), peers, criterion);
  };

export const ofGroupAsset: Sources = (view, link) => {
  const group = view.get(link.assetGroup) ?? {};
  const peers = view.list('asset_group_asset', group).filter((peer) => peer.fieldType === link.fieldType);
  return shared(view, ofItself(view, group), peers, link);
};

/** The countries that a campaign targets divide its delivery. */
export const ofCountry: Sources = (view, { countryCriterionId }) =>
  view.list('campaign').flatMap((campaign) => {
    const places = view
      .list('campaign_criterion', campaign)
      .filter((one) => valueAt(one, ['location']) && !one.negative);
    const place = places.find(({ criterionId }) => criterionId === countryCriterionId);
    return shared(view, ofCampaign(view, campaign), places, place);
  });
