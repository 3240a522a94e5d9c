import type { Day } from '../../domain/days.js';
import { numberFrom } from '../meta/noise.js';
import { type Account, type Entity, latest, type Performance, stateOn } from './account.js';
import { type Data, listAt } from './vocabulary/schema.js';

const contentOf = (link: Entity) => JSON.stringify({ ...(latest(link)?.ad as Data), id: 0, resourceName: 0 });

/**
 * How an ad performs on a day. New ads in a seeded ad group, or in an experiment's copy of one, take their part of its
 * delivery, and convert better or worse by their content. Other new ads deliver nothing.
 */
export function performanceOf(account: Account, entity: Entity, day: Day): Performance | undefined {
  if (!account.hasNewAds || entity.type !== 'ad_group_ad') return entity.performance;
  const group = account.get(latest(entity)?.adGroup);
  const isOn = (ad: Entity) => stateOn(ad, day)?.status === 'ENABLED';
  const isNew = ({ versions }: Entity) => versions[0]?.from !== account.firstDay;
  const seeded = account
    .list('ad_group_ad', String(latest(group)?.baseAdGroup ?? group?.name))
    .filter((ad) => ad.performance);
  const serving = account.list('ad_group_ad', group?.name).filter((ad) => isOn(ad) && (ad.performance || isNew(ad)));
  const twin = isNew(entity) ? seeded.find((ad) => contentOf(ad) === contentOf(entity)) : entity;
  const model = (twin ?? seeded[0])?.performance;
  if (!model || !serving.includes(entity)) return undefined;
  const lift = twin ? 1 : 0.6 + (numberFrom(contentOf(entity)) % 100) / 100;
  const part = Math.max(1, seeded.filter(isOn).length) / serving.length;
  return { ...model, share: model.share * part, conversionRate: model.conversionRate * lift };
}

/** The part of its budget that a campaign has on a day: less than all while an experiment divides it. */
export function trafficOn(account: Account, campaign: Data, day: Day): number {
  for (const entity of account.list('experiment_arm')) {
    const arm = stateOn(entity, day);
    if (!listAt<unknown>(arm, 'campaigns').includes(campaign.resourceName)) continue;
    const { status, startDate, endDate = day } = stateOn(account.get(arm?.experiment), day) ?? {};
    if (status === 'ENABLED' && String(startDate) <= day && day <= String(endDate))
      return Number(arm?.trafficSplit) / 100;
  }
  return campaign.experimentType === 'BASE' ? 1 : 0;
}
