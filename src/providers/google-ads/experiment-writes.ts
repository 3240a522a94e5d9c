import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { LiveEntity } from '../../domain/campaigns/entity.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import {
  type Subject,
  type Treatment,
  treatmentLines,
  valuesWith,
} from '../../domain/campaigns/google-ads/split-test.js';
import { Changes } from '../../domain/changes/atomic.js';
import { Wording } from '../../domain/changes/atomic-preview.js';
import { present } from '../../domain/collections.js';
import { addDays, dayIn } from '../../domain/days.js';
import type { ExperimentDesign, Experiments } from '../experiments.js';
import type { Creation, Receipt, SendPermit } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import type { Api, GoogleAccount } from './api.js';
import { describeComplaint } from './errors.js';
import {
  counterpartIn,
  findExperiment,
  pathOfExperiment,
  shareLines,
  treatmentId,
  variantIn,
  withId,
} from './experiments.js';
import { quote, resourceNameOf } from './gaql.js';
import { atomicIn } from './parts/index.js';
import { operationsOf } from './parts/operations.js';

/** In SETUP it spends nothing. Changes to the base campaign reach the trial too, so only the treatment sets them apart. */
function setUpOperations(
  api: Api,
  { name, campaignId, channel, shares, days }: ExperimentDesign,
  marker: string,
): object[] {
  const experiment = pathOfExperiment(api, '-1');
  const create = {
    resourceName: experiment,
    name,
    description: marker,
    suffix: `[${name}]`,
    type: `${channel.toUpperCase()}_CUSTOM`,
    status: 'SETUP',
    syncEnabled: true,
    startDate: days.from,
    endDate: days.to,
  };
  const arm = (index: number, own: object) => ({
    experimentArmOperation: { create: { experiment, name: 'AB'[index], trafficSplit: String(shares[index]), ...own } },
  });
  const campaigns = [resourceNameOf(api.customerId, 'campaigns', campaignId)];
  return [{ experimentOperation: { create } }, arm(0, { control: true, campaigns }), arm(1, { control: false })];
}

/** An ad is replaced and not edited: Google may let a draft share its ads with the campaign that runs. */
function treatmentOperations(api: Api, { set }: Treatment, target: Subject, marker: string): object[] {
  const [changes, origin] = [new Changes(), { path: 'variants[0]', owner: 'Variant B' }];
  const { bidStrategy = target.values.bidStrategy, ...own } = set;
  if (target.kind === 'ad') {
    changes.remove(target, origin);
    changes.create('ad', { ...target.values, ...set, status: 'paused' }, origin);
  } else {
    // Masking a strategy's own field, even to leave it empty, is what puts a campaign on that strategy.
    changes.update({ ...target, values: { ...target.values, bidStrategy } }, own, origin);
  }
  return operationsOf(api.customerId, changes.all, marker).map(({ body }) => {
    // A draft does not deliver, and its ad must be on by the time that the trial is made from it.
    const ad = (body as { adGroupAdOperation?: { create?: { status: string } } }).adGroupAdOperation?.create;
    if (ad) ad.status = 'ENABLED';
    return body;
  });
}

export const experimentsIn = ({ api, profile }: GoogleAccount): Experiments => ({
  async validate(design) {
    const { treatment } = design;
    const check = async (path: string, operations: object[]) => {
      // The others follow from the first, since each operation needs those before it.
      const [first] = await api.complaintsAbout(operations);
      return first ? [{ path: first.code.endsWith('_NAME') ? 'name' : path, message: describeComplaint(first) }] : [];
    };
    const faults = await Promise.all([
      check('entityId', setUpOperations(api, design, 'countersign')),
      check('variants[0]', treatmentOperations(api, treatment, treatment.a, `countersign_${randomUUID()}`)),
    ]);
    return faults.flat();
  },

  draft(design) {
    const { name, campaignId, shares, treatment } = design;
    const { a, set } = treatment;
    const cells = treatmentLines({ ...a, values: valuesWith(a.values, set) }, new Wording(profile.currency));
    return [
      { set: { name, status: 'paused', campaignId, cells: shareLines(shares) }, carried: { design } },
      { set: { cells }, carried: { design, isTreatment: true } },
    ];
  },

  async read(id, treatment) {
    const found = await findExperiment(api, withId(id));
    const variant = found?.trialId ? await variantIn(api, found.trialId, treatment) : undefined;
    return found ? { endsOn: found.endDate, variantId: variant?.id ?? null } : null;
  },
});

function carriedBy({ type, carried }: Creation) {
  if (type !== 'study' || !carried)
    throw new PlatformError('refused', 'On Google Ads things are created together. Use google_ads_build.');
  return carried as { design: ExperimentDesign; isTreatment?: boolean };
}

const named = (api: Api, { name }: ExperimentDesign) =>
  findExperiment(api, `experiment.name = ${quote(name)}`, "experiment.status != 'REMOVED'");

async function draftOf(api: Api, design: ExperimentDesign) {
  const { a } = design.treatment;
  const experiment = await named(api, design);
  // The campaign's draft can take a moment to show.
  if (!experiment?.draftId) throw new PlatformError('unsent', "Google Ads does not show the experiment's draft yet.");
  const target = experiment.status === 'SETUP' && (await counterpartIn(api, experiment.draftId, a, a.values));
  if (!target)
    throw new PlatformError('refused', 'Variant A or the experiment was changed on Google Ads. Set up a new test.');
  return { experimentId: experiment.experimentId, target };
}

export async function createStudy(api: Api, creation: Creation, permit: SendPermit): Promise<Receipt> {
  const { design, isTreatment } = carriedBy(creation);
  if (!isTreatment) {
    const { ids, traceId } = await api.mutate(setUpOperations(api, design, creation.marker), permit);
    return { id: present(ids[0], 'experiment'), traceId };
  }
  const found = await attempt(draftOf(api, design));
  // A read that got no answer wrote nothing.
  if (found instanceof PlatformError)
    throw found.kind === 'unknown' ? new PlatformError('unsent', found.message) : found;
  const { experimentId, target } = found;
  const { ids, traceId } = await api.mutate(
    treatmentOperations(api, design.treatment, target, creation.marker),
    permit,
  );
  return { id: treatmentId(experimentId, { kind: target.kind, id: present(ids.at(-1), 'treatment') }), traceId };
}

/** An experiment carries its marker as its description, and a treatment leaves a label. */
export async function findStudies(api: Api, creation: Creation): Promise<string[]> {
  const { design, isTreatment } = carriedBy(creation);
  const experiment = await named(api, design);
  if (!isTreatment) return experiment?.description === creation.marker ? [experiment.experimentId] : [];
  if (!experiment?.draftId || !(await atomicIn(api).wasApplied(creation.marker))) return [];
  const variant = await variantIn(api, experiment.draftId, design.treatment);
  return variant ? [treatmentId(experiment.experimentId, variant)] : [];
}

/** Starting takes two requests. The first only sets the dates of an experiment that is still in SETUP, and can be repeated. */
export async function updateStudy(
  { api, profile }: GoogleAccount,
  live: LiveEntity,
  set: Fields,
  permit: SendPermit,
): Promise<Receipt> {
  const resourceName = pathOfExperiment(api, live.id);
  const act = async (action: string) => {
    const { traceId } = await api.call({ path: `${resourceName}:${action}`, body: {}, shape: z.object({}), permit });
    return { id: live.id, traceId };
  };
  if (set.status === 'paused') {
    const ended = await attempt(act('endExperiment'));
    if (!(ended instanceof PlatformError)) return ended;
    if (ended.details.code !== 'experimentError.EXPERIMENT_NOT_YET_STARTED') throw ended;
    // Before its first day it cannot be ended, only removed.
    return {
      id: live.id,
      traceId: (await api.mutate([{ experimentOperation: { remove: resourceName } }], permit)).traceId,
    };
  }
  if (live.effectiveStatus !== 'SETUP' || !set.startAt || !set.endAt)
    throw new PlatformError('refused', 'An experiment runs only once. Set up a new test.');
  const day = (instant: string) => dayIn(profile.timeZone, new Date(instant));
  const update = { resourceName, startDate: day(set.startAt), endDate: addDays(day(set.endAt), -1) };
  await api.mutate([{ experimentOperation: { update, updateMask: 'startDate,endDate' } }], permit);
  return act('scheduleExperiment');
}
