import {
  type LaunchPlan,
  type SplitTest,
  splitTestIn,
  TREATMENT_STEP,
  type Variant,
} from '../../../domain/campaigns/split-test.js';
import { hasSucceeded, isUnderWay, type ProposalStatus, statusAt } from '../../../domain/changes/status.js';
import { listLaunches } from '../../../store/campaigns/split-tests.js';
import { findProposal, type Proposal } from '../../../store/changes/proposals.js';
import { listSteps, type StepRecord } from '../../../store/changes/steps.js';
import type { Deps } from '../../deps.js';

export const STUDY_STEP = 'study';

const STAGE_MESSAGES = {
  preparing: 'Its new variants do not exist yet. They are created, paused, once that is approved.',
  not_created: 'Its new variants were not all created, so it cannot be launched.',
  ready: "Its new variants exist and are paused. A person launches it on the test's page, with a separate approval.",
  launching: 'Its launch has been proposed, and has not finished.',
  running: 'It is launched.',
  finished: 'It has ended. Its variants go on running until they are paused.',
};
export type Stage = keyof typeof STAGE_MESSAGES;

const EXPERIMENT_MESSAGES: Partial<Record<Stage, string>> = {
  preparing: 'Its experiment does not exist yet. It is set up, without spending, once that is approved.',
  ready:
    "Its experiment is set up and spends nothing. A person launches it on the test's page, with a separate approval.",
  finished:
    'It has ended, and A has all the traffic again. To keep B, apply the experiment in Google Ads or use google_ads_edit.',
};

export interface TestState {
  /** The proposal that holds the test, and gives it its id. */
  proposal: Proposal;
  test: SplitTest;
  url: string;
  stage: Stage;
  /** The stage, in a sentence. */
  message: string;
  /** What the steps made, if it is an experiment of Google's. Variant B is only a draft until it is launched. */
  experimentId?: string;
  treatmentId?: string;
  /** With the ids of what has been created. */
  variants: Variant[];
  launches: { id: string; status: ProposalStatus }[];
  /** The launch that is waiting for a person or for the platform. */
  openLaunchId: string | undefined;
  /** Set from the moment that the platform is known to have it, after which no other is ever made. */
  study: { id?: string; startAt: Date; endAt: Date } | undefined;
}

const isOpen = (status: ProposalStatus) =>
  status === 'awaiting_approval' || status === 'uncertain' || isUnderWay(status);

function studyOf(attempts: Proposal[], steps: StepRecord[]): TestState['study'] {
  const made = steps.find((step) => step.id === STUDY_STEP && step.resultId);
  const planned = attempts.find(({ id }) => id === made?.proposalId)?.plan.rows[0]?.steps[0]?.set;
  return made?.resultId
    ? { id: made.resultId, startAt: new Date(planned?.startAt ?? 0), endAt: new Date(planned?.endAt ?? 0) }
    : undefined;
}

/** Google can accept an experiment and then fail to start it, so only a launch that was read back counts. */
function runOf(attempts: Proposal[], steps: StepRecord[], id: string | undefined): TestState['study'] {
  const started = attempts.find((attempt) =>
    steps.some((step) => step.proposalId === attempt.id && hasSucceeded(step.state)),
  );
  const run = (started?.plan as LaunchPlan | undefined)?.run;
  return run && { id, startAt: new Date(run.startAt), endAt: new Date(run.endAt) };
}

export const splitTestPath = (testId: string): string => `/tests/${testId}`;

/** Undefined unless the proposal creates a split test. It reads Postgres only. */
export async function testStateOf({ db, clock, publicUrl }: Deps, proposal: Proposal): Promise<TestState | undefined> {
  const test = splitTestIn(proposal.plan);
  if (!test) return undefined;
  const now = clock.now();
  // What a first attempt left undone may have been prepared again.
  const builds = [proposal];
  for (let last: Proposal | undefined = proposal; last?.successorId; ) {
    last = await findProposal(db, last.successorId);
    if (last) builds.push(last);
  }
  const attempts = await listLaunches(db, proposal.id);
  const steps = await listSteps(
    db,
    [...builds, ...attempts].map(({ id }) => id),
  );

  const stepOf = (rowId: string | null) =>
    steps.find(
      (step) => step.id === rowId && hasSucceeded(step.state) && builds.some(({ id }) => id === step.proposalId),
    );
  const createdBy = ({ rowId, changeId }: Variant['parts'][number]) =>
    changeId ? stepOf(rowId)?.made?.[changeId] : stepOf(rowId)?.resultId;
  const isExperiment = test.google?.method === 'experiment';
  const treatmentId = (isExperiment && stepOf(TREATMENT_STEP)?.resultId) || undefined;
  const experimentId = (isExperiment && stepOf(proposal.plan.rows[0]?.id ?? null)?.resultId) || undefined;
  const variants = test.variants.map((variant) => ({
    ...variant,
    parts: variant.parts.map((part) => ({ ...part, id: part.id ?? (isExperiment ? null : createdBy(part)) ?? null })),
  }));
  const study = test.google ? runOf(attempts, steps, experimentId) : studyOf(attempts, steps);
  const launches = attempts.map((attempt) => ({ id: attempt.id, status: statusAt(attempt, now) }));
  const openLaunchId = launches.find(({ status }) => isOpen(status))?.id;

  function stage(): Stage {
    if (study)
      return study.endAt <= now || (isExperiment && launches.at(-1)?.status === 'reverted') ? 'finished' : 'running';
    if (openLaunchId) return 'launching';
    if (treatmentId || variants.every(({ parts }) => parts.every(({ id }) => id))) return 'ready';
    return builds.some((build) => isOpen(statusAt(build, now))) ? 'preparing' : 'not_created';
  }
  return {
    proposal,
    test,
    url: publicUrl + splitTestPath(proposal.id),
    stage: stage(),
    message: (isExperiment && EXPERIMENT_MESSAGES[stage()]) || STAGE_MESSAGES[stage()],
    experimentId,
    treatmentId,
    variants,
    launches,
    openLaunchId,
    study,
  };
}

/** After a launch that made the study and stopped, the variants that are still off can be proposed again. */
export const canLaunch = ({ stage, openLaunchId, launches }: TestState): boolean =>
  stage === 'ready' ||
  (stage === 'running' &&
    !openLaunchId &&
    !launches.some(({ status }) => status === 'landed' || status === 'reverted'));
