import { z } from 'zod';
import { type LiveEntity, plainEntity } from '../../domain/campaigns/entity.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import { identityOf, type Values } from '../../domain/campaigns/google-ads/parts.js';
import { type Subject, type Treatment, treatmentLines } from '../../domain/campaigns/google-ads/split-test.js';
import { Wording } from '../../domain/changes/atomic-preview.js';
import { addDays, startOfDay } from '../../domain/days.js';
import { quoted } from '../platform-error.js';
import type { Api, GoogleAccount } from './api.js';
import { idIn, idOf, resourceNameOf } from './gaql.js';
import { listParts } from './parts/list.js';
import { digits, list, text } from './rows.js';

const armRow = z.object({
  experiment: z.object({
    experimentId: digits,
    name: z.string(),
    description: text,
    type: z.string(),
    status: z.string(),
    startDate: text,
    endDate: text,
    longRunningOperation: text,
  }),
  experimentArm: z.object({
    name: z.string(),
    control: z.boolean().optional(),
    trafficSplit: digits,
    campaigns: list(z.string()),
    inDesignCampaigns: list(z.string()),
  }),
});

export async function findExperiment(api: Api, ...where: string[]) {
  const rows = await api.all({ from: 'experiment_arm', row: armRow, where });
  const arms = rows.map(({ experimentArm }) => experimentArm);
  const [control, treatment] = [arms.find((arm) => arm.control), arms.find((arm) => !arm.control)];
  if (!rows[0] || !control || !treatment) return undefined;
  return {
    ...rows[0].experiment,
    shares: [control, treatment].map(({ trafficSplit }) => Number(trafficSplit)),
    baseId: idOf(control.campaigns[0]),
    draftId: idOf(treatment.inDesignCampaigns[0]),
    trialId: idOf(treatment.campaigns[0]),
  };
}

export const withId = (id: string): string => idIn('experiment.experiment_id', [id]);

/** What stands for `a` in a draft or a trial of its campaign. Google links no ad to its original, so one is told by its content. */
export async function counterpartIn(
  api: Api,
  campaignId: string,
  a: Subject,
  content: Values,
): Promise<Subject | undefined> {
  const all = api.withDrafts();
  if (a.kind === 'campaign') return { ...a, id: campaignId };
  const groups = await all.all({
    from: 'ad_group',
    row: z.object({ adGroup: z.object({ id: digits, baseAdGroup: text }) }),
    where: [idIn('campaign.id', [campaignId]), "ad_group.status != 'REMOVED'"],
  });
  const copy = groups.find(({ adGroup }) => idOf(adGroup.baseAdGroup) === (a.values.adGroupId ?? a.id));
  if (!copy) return undefined;
  const adGroupId = copy.adGroup.id;
  if (a.kind === 'ad_group') return { ...a, id: adGroupId };
  const wanted = identityOf('ad', { ...content, adGroupId });
  const ads = await listParts(all, 'ad', 'adGroupId', [adGroupId]);
  const ad = ads.find(({ values }) => values.status === 'active' && identityOf('ad', values) === wanted);
  return ad && { ...ad, kind: 'ad' };
}

export const variantIn = (api: Api, campaignId: string, { a, set }: Treatment) =>
  counterpartIn(api, campaignId, a, { ...a.values, ...set });

/** Names a treatment by its experiment and its place in the draft. */
export const treatmentId = (experimentId: string, { kind, id }: Pick<Subject, 'kind' | 'id'>) =>
  `${experimentId}~${kind}~${id}`;

export const shareLines = (shares: number[]): string[] => shares.map((share, index) => `${'AB'[index]}: ${share}%`);

export const pathOfExperiment = (api: Api, id: string) => resourceNameOf(api.customerId, 'experiments', id);

/** Scheduling is asynchronous, and only this says why it came to nothing. */
async function asyncErrors(api: Api, id: string): Promise<string[]> {
  const shape = z.object({ errors: list(z.object({ message: z.string().default('') })) });
  const { data } = await api.call({ path: `${pathOfExperiment(api, id)}:listExperimentAsyncErrors`, shape });
  return data.errors.slice(0, 3).map(({ message }) => `Google Ads could not start it: ${quoted(message, [])}`);
}

async function readTreatment({ api, profile }: GoogleAccount, id: string, kind: Subject['kind'], partId: string) {
  const [part] = await listParts(api.withDrafts(), kind, 'id', [partId]);
  const cells = part && treatmentLines({ ...part, kind }, new Wording(profile.currency));
  return cells ? plainEntity({ type: 'study', id, fields: { cells }, effectiveStatus: 'DRAFT' }) : null;
}

/** It is active while it is scheduled or running, and has dates only from its launch until it is stopped. */
export async function readStudy(account: GoogleAccount, id: string): Promise<LiveEntity | null> {
  const { api, profile } = account;
  const [experimentId = '', kind, partId] = id.split('~');
  if (partId) return readTreatment(account, id, kind as Subject['kind'], partId);
  const found = await findExperiment(api, withId(experimentId));
  if (!found) return null;
  const { name, status, startDate, endDate } = found;
  const isLaunched = status === 'ENABLED' || status === 'INITIATED';
  const midnight = (day: string) => startOfDay(profile.timeZone, day).toISOString();
  const fields: Fields = {
    name,
    status: status === 'ENABLED' ? 'active' : 'paused',
    campaignId: found.baseId,
    channel: found.type.replace(/_.*/, '').toLowerCase(),
    cells: shareLines(found.shares),
    startAt: isLaunched && startDate ? midnight(startDate) : null,
    endAt: isLaunched && endDate ? midnight(addDays(endDate, 1)) : null,
  };
  return {
    ...plainEntity({ type: 'study', id, fields, effectiveStatus: status }),
    review: status === 'INITIATED' ? 'processing' : null,
    issues: status === 'SETUP' && found.longRunningOperation ? await asyncErrors(api, id) : [],
  };
}
