import type { Editor } from './change-events.js';
import { AdsFailure, VERSION } from './errors.js';
import { readBody, shapeOf } from './json-body.js';
import { armsOf, checkBase, copyCampaign, refuseExperiment } from './mutate/experiment-rules.js';
import { Transaction } from './mutate/transaction.js';
import { isHeldBack, servedBy } from './statuses.js';
import type { View } from './view.js';
import { type Data, listAt } from './vocabulary/schema.js';
import type { World } from './world.js';

const REQUEST = shapeOf('resource_name experiment validate_only:bool');

type Action = (view: Transaction, experiment: Data) => { after: Data; reply?: Data };

/** The work is said to take as long as a review. It fails, later, if the draft has an ad that is disapproved. */
const scheduleExperiment: Action = (view, experiment) => {
  if (experiment.status !== 'SETUP') throw refuseExperiment('INVALID_STATUS', 'The experiment is not in SETUP.');
  const [control, treatment] = armsOf(view, experiment);
  const draft = view.get(listAt<string>(treatment, 'inDesignCampaigns')[0]);
  if (!draft || !treatment) throw refuseExperiment('MISSING_EXPERIMENT_ARMS', 'The experiment has no arms.');
  const startDate = String(experiment.startDate ?? view.today);
  if (startDate < view.today) throw refuseExperiment('CANNOT_SET_START_DATE_IN_PAST', 'The start date has passed.');
  checkBase(view, experiment, listAt<string>(control, 'campaigns')[0]);

  const fails = servedBy(view, draft).some(isHeldBack(view));
  if (!fails) {
    const endDateTime = experiment.endDate ? `${experiment.endDate} 23:59:59` : draft.endDateTime;
    const trial = copyCampaign(view, draft, {
      experimentType: 'EXPERIMENT',
      startDateTime: `${startDate} 00:00:00`,
      endDateTime,
    });
    view.imply('experiment_arm', { ...treatment, campaigns: [trial.resourceName] });
  }
  const name = `${view.account.name}/operations/${view.account.newId()}`;
  const own = { readyAt: view.now + view.settings.reviewDelaySeconds * 1000, fails };
  const metadata = {
    '@type': `type.googleapis.com/google.ads.googleads.${VERSION}.services.ScheduleExperimentMetadata`,
    experiment: experiment.resourceName,
  };
  return {
    after: { ...experiment, status: fails ? 'SETUP' : 'ENABLED', startDate, longRunningOperation: name, own },
    reply: { name, metadata },
  };
};

const endExperiment: Action = (view, experiment) => {
  if (experiment.status !== 'ENABLED') throw refuseExperiment('INVALID_STATUS', 'The experiment is not running.');
  if (String(experiment.startDate) > view.today)
    throw refuseExperiment('EXPERIMENT_NOT_YET_STARTED', 'The experiment has not started.');
  const trial = view.get(listAt<string>(armsOf(view, experiment)[1], 'campaigns')[0]);
  view.imply('campaign', { ...trial, endDateTime: `${view.today} 23:59:59` });
  return { after: { ...experiment, status: 'HALTED', endDate: view.today } };
};

export const EXPERIMENT_ACTIONS = { scheduleExperiment, endExperiment };

export function actOnExperiment(
  world: World,
  { account, now }: View,
  id: string,
  action: Action,
  body: Buffer,
  editor: Editor,
): Data {
  const view = new Transaction(account, now, world.settings);
  const { validateOnly } = readBody(body, REQUEST);
  const before = view.named('experiment', `${account.name}/experiments/${id}`);
  const { after, reply = {} } = action(view, before);
  if (validateOnly) return {};
  view.stage({ op: 'update', type: 'experiment', before, after, params: { status: after.status } });
  world.commit(account, [...view.staged.values()], editor);
  return reply;
}

export function listAsyncErrors(view: View, id: string): Data {
  const { fails, readyAt } = (view.get(`${view.account.name}/experiments/${id}`)?.own ?? {}) as Data;
  if (!fails || Number(readyAt) > view.now) return {};
  const message = 'An ad of the campaign is disapproved, and could not be copied.';
  return {
    errors: [
      { code: 3, message, details: new AdsFailure([{ code: 'policyFindingError.POLICY_FINDING', message }]).details() },
    ],
  };
}
