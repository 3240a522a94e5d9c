import { describeEntity, type LiveEntity } from '../../../domain/campaigns/entity.js';
import { differences } from '../../../domain/campaigns/fields.js';
import { KINDS, pickValues, unlikeValues, type ValueName } from '../../../domain/campaigns/google-ads/parts.js';
import { type GoogleVariable, type Treatment, testedValues } from '../../../domain/campaigns/google-ads/split-test.js';
import { type LaunchPlan, scheduleFor, wholeDaysFor } from '../../../domain/campaigns/split-test.js';
import { labelOf } from '../../../domain/changes/atomic-preview.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import { accountOfRow } from '../../../domain/changes/update-row.js';
import { present } from '../../../domain/collections.js';
import { formatMoney } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { plural } from '../../../domain/text.js';
import type { AccountClient } from '../../../providers/platform.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { openAccount } from '../../access/account-client.js';
import { atomicOf } from '../../changes/find-parts.js';
import { checkCanRun } from '../../changes/planners/copies/split-test.js';
import { planOf, planUpdateRows, rowsIn, setting } from '../../changes/planners/updates.js';
import type { Deps } from '../../deps.js';
import { STUDY_STEP, type TestState } from './state.js';

interface Site {
  deps: Deps;
  account: ConnectedAccount;
  client: AccountClient;
  state: TestState;
  a: LiveEntity;
}

type Start = Pick<LaunchPlan, 'rows' | 'notes' | 'run'>;

const anew = (why: string) => new Refusal('conflict', `${why} Set up a new test.`);

export async function planGoogleStart(deps: Deps, account: ConnectedAccount, state: TestState): Promise<Start> {
  const { test, variants } = state;
  const client = openAccount(deps, account, 'read');
  const { type, id } = present(variants[0]?.parts[0], 'variant A');
  const a = await client.read({ type, id: present(id, 'variant A') });
  if (!a) throw anew('Google Ads no longer shows variant A.');
  checkCanRun(a, deps.clock.now(), state.study ? 0 : test.durationDays);
  const site = { deps, account, client, state, a };
  return test.google?.method === 'experiment' ? startExperiment(site, test.google.treatment) : startRotation(site);
}

async function startExperiment({ deps, account, client, state, a }: Site, treatment: Treatment): Promise<Start> {
  const { test, experimentId, proposal } = state;
  const planned = present(proposal.plan.rows.at(-1), 'treatment');
  const [experiment, variant, [now]] = await Promise.all([
    client.read({ type: 'study', id: present(experimentId, 'experiment') }),
    client.read({ type: 'study', id: present(state.treatmentId, 'treatment') }),
    atomicOf(client).list(treatment.a.kind, 'id', [a.id]),
  ]);
  if (experiment?.effectiveStatus !== 'SETUP') throw anew('Its experiment was started or removed in Google Ads.');
  // What starts to run is the draft as it is now, so that must be what was approved.
  if (differences(planned.steps[0]?.set ?? {}, variant?.fields ?? {}).length > 0)
    throw anew('Variant B was edited in Google Ads.');
  const tested = pickValues(treatment.a.values, testedValues(test.variable as GoogleVariable, treatment.a.kind));
  const moved = unlikeValues(tested, now?.values ?? {}).map((name) => labelOf(name).toLowerCase());

  const run = wholeDaysFor(account.timeZone, deps.clock.now(), test.durationDays);
  const expect = {
    status: 'paused',
    startAt: null,
    endAt: null,
    cells: proposal.plan.rows[0]?.steps[0]?.set.cells,
  } as const;
  const row: PlanRow = {
    id: STUDY_STEP,
    account: accountOfRow(account),
    dependsOn: [],
    budgets: [],
    evidence: null,
    entity: { ...planned.entity, id: experiment.id, name: test.name },
    steps: [
      {
        id: STUDY_STEP,
        op: 'update',
        target: { type: 'study', id: experiment.id },
        expect,
        set: { status: 'active', ...run },
      },
    ],
  };
  const campaign = a.campaign ?? a;
  const budget = formatMoney(campaign.fields.dailyBudget ?? '0', account.currency);
  const notes = [
    `From tomorrow Google sends ${state.variants[1]?.share}% of the traffic of the ${describeEntity(campaign)} to a copy of it with variant B. ` +
      `The two divide its budget of ${budget} a day, which does not rise.`,
    `Variant B. ${state.variants[1]?.change}.`,
    `The experiment ends by itself after ${plural(test.durationDays, 'day')}. Undoing this ends it early, for good.`,
    ...(moved.length > 0 ? [`Variant A was edited since the test was prepared: ${moved.join(', ')}.`] : []),
    ...experiment.issues.map((issue) => `An earlier launch failed. ${issue}`),
  ];
  return { rows: [row], notes, run };
}

async function startRotation({ deps, account, client, state, a }: Site): Promise<Start> {
  const { test, variants, study } = state;
  const ids = variants.slice(1).map(({ parts }) => present(parts[0]?.id, 'variant'));
  const refs = ids.map((id) => ({ type: 'ad', id }) as const);
  const [results, parts, live = []] = await Promise.all([
    planUpdateRows(
      deps,
      refs.map((ref) => setting(account, ref, { status: 'active' })),
    ),
    atomicOf(client).list('ad', 'id', [a.id, ...ids]),
    client.readMany?.(refs),
  ]);
  const rejected = live.find((ad) => ad?.review === 'disapproved');
  if (rejected) throw anew(`Google Ads rejected the ${describeEntity(rejected)}.`);
  for (const result of results) if (result instanceof Refusal && result.code !== 'no_change') throw result;

  const tested: ValueName[] = testedValues(test.variable as GoogleVariable, 'ad');
  const shared = pickValues(
    parts.find(({ id }) => id === a.id)?.values ?? {},
    KINDS.ad.key.filter((name) => !tested.includes(name)),
  );
  const confounders = parts.flatMap(({ id, values }) => {
    const names = unlikeValues(shared, values).map((name) => labelOf(name).toLowerCase());
    return names.length > 0
      ? `The ad ${id} now also differs from A in: ${names.join(', ')}. The result could not say which difference counts.`
      : [];
  });
  const run = study
    ? { startAt: study.startAt.toISOString(), endAt: study.endAt.toISOString() }
    : scheduleFor(account.timeZone, deps.clock.now(), test.durationDays);
  const notes = [
    "The new ads start on approval, within their campaign's budget, and go on after the test ends until someone pauses them.",
    ...confounders,
  ];
  return { rows: planOf(rowsIn(results)).rows, notes, run };
}
