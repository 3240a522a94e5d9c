import { budgetOwnerAbove, describeEntity, type LiveEntity } from '../../../domain/campaigns/entity.js';
import { differences, FIELD_LABELS, type FieldName, pickFields } from '../../../domain/campaigns/fields.js';
import { type LaunchPlan, scheduleFor, VARIABLES, type Variable } from '../../../domain/campaigns/split-test.js';
import { newRow } from '../../../domain/changes/new-row.js';
import type { Plan } from '../../../domain/changes/plan.js';
import { standingProblem } from '../../../domain/changes/policy/approval.js';
import { present } from '../../../domain/collections.js';
import { formatMoney, larger } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import type { Study } from '../../../providers/copying.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { membershipOf } from '../../../store/access/workspaces.js';
import { insertLaunch } from '../../../store/campaigns/split-tests.js';
import { getStanding } from '../../../store/changes/proposals.js';
import { Reach } from '../../access/accounts.js';
import { Copier } from '../../changes/planners/copies/copier.js';
import { checkCanRun } from '../../changes/planners/copies/split-test.js';
import { planOf, planUpdateRows, rowsIn, setting } from '../../changes/planners/updates.js';
import { propose } from '../../changes/propose.js';
import type { Deps } from '../../deps.js';
import { planGoogleStart } from './launch-google.js';
import { canLaunch, STUDY_STEP, type TestState } from './state.js';

/** The part of the budget above them that ads under test share. */
const AD_TEST_PERCENT = 20;

const COMPARED: FieldName[] = [
  ...Object.values(VARIABLES).flatMap(({ fields }) => fields),
  'optimizationGoal',
  'pixelId',
  'conversionEvent',
  'finalUrl',
  'urlTags',
];

/** Proposes the study and the switching on of the variants, and returns that proposal's id. It needs its own approval. */
export async function proposeLaunch(deps: Deps, state: TestState, userId: string): Promise<string> {
  const { db, clock } = deps;
  const { proposal, openLaunchId, launches } = state;
  if (openLaunchId) return openLaunchId;
  if (!canLaunch(state)) throw new Refusal('conflict', `This test cannot be launched now. ${state.message}`);
  const { workspaceId, credentialId, tool } = proposal;
  const [membership, standing] = await Promise.all([
    membershipOf(db, workspaceId, userId),
    getStanding(db, proposal.id, clock.now()),
  ]);
  const problem = standingProblem({ ...standing, requesterRole: membership.role, requesterReaches: true });
  if (problem) throw new Refusal('forbidden', problem.message);
  const account = (await Reach.of(db, workspaceId, membership)).require(present(proposal.accountIds[0], 'account'));

  const launch = await propose(deps, {
    origin: { workspaceId, credentialId, requesterId: userId, clientName: "The test's page", tool, reason: '' },
    requesterRole: membership.role,
    actor: `user:${userId}`,
    plan: await planStart(deps, account, state),
    async alongside(transaction, { id }) {
      if (!(await insertLaunch(transaction, { testId: proposal.id, attempt: launches.length + 1, proposalId: id })))
        throw new Refusal('conflict', 'Its launch was just proposed. Open the test again.');
    },
  });
  return launch.id;
}

async function planStart(deps: Deps, account: ConnectedAccount, state: TestState): Promise<LaunchPlan> {
  const { test, url } = state;
  const { rows, ...start } = await (test.google ? planGoogleStart : planMetaStart)(deps, account, state);
  if (rows.length === 0) throw new Refusal('conflict', 'Every variant is switched on already.');
  return {
    ...start,
    version: 1,
    title: `Launch the split test "${test.name}"`,
    // A study without a variant would keep people from A for nothing, and a variant without the study would just spend.
    rows: rows.map((row) => ({ ...row, group: 'split-test' })),
    redo: `Launch it from the test's page: ${url}`,
  };
}

async function planMetaStart(
  deps: Deps,
  account: ConnectedAccount,
  state: TestState,
): Promise<Pick<Plan, 'rows' | 'notes'>> {
  const { test, variants, study } = state;
  const copier = await Copier.open(deps, account);
  const refs = variants.map(({ parts }) => parts.map(({ type, id }) => ({ type, id: present(id, 'variant') })));
  const live = await Promise.all(refs.map(([ref]) => copier.client.read(present(ref, 'variant'))));
  const gone = variants.find((_, index) => !live[index]);
  if (gone)
    throw new Refusal('conflict', `Meta no longer shows variant ${gone.label}, "${gone.name}". Set up a new test.`);
  const [a, ...others] = live as [LiveEntity, ...LiveEntity[]];
  checkCanRun(a, deps.clock.now(), study ? 0 : test.durationDays);
  if (study?.id && (await copier.client.read({ type: 'study', id: study.id }))?.effectiveStatus !== 'ACTIVE')
    throw new Refusal('conflict', 'Meta no longer runs the study of this test. Set up a new test.');
  const rejected = others.find(({ review }) => review === 'disapproved');
  if (rejected) throw new Refusal('conflict', `Meta rejected the ${describeEntity(rejected)}. Set up a new test.`);

  const results = await planUpdateRows(
    deps,
    refs
      .slice(1)
      .flat()
      .map((ref) => setting(account, ref, { status: 'active' })),
  );
  for (const result of results) if (result instanceof Refusal && result.code !== 'no_change') throw result;
  const opening = study ? undefined : await studyRow(deps, copier, state, [a, ...others]);
  const resumes = planOf(rowsIn(results)).rows.map((row) => ({
    ...row,
    dependsOn: [...row.dependsOn, ...(opening ? [STUDY_STEP] : [])],
  }));
  return {
    rows: [...(opening ? [opening.row] : []), ...resumes],
    notes: [
      'The new variants start to spend on approval, and go on after the test ends until someone pauses them.',
      ...(opening?.notes ?? []),
      ...others.flatMap((other) => confounders(a, other, test.variable as Variable)),
    ],
  };
}

async function studyRow(
  deps: Deps,
  { account, copying }: Copier,
  { test, variants }: TestState,
  live: [LiveEntity, ...LiveEntity[]],
) {
  const [a] = live;
  const { level } = VARIABLES[test.variable as Variable];
  const owner = budgetOwnerAbove(a);
  const budget = level === 'ad' ? adTestBudget(account, owner?.fields.dailyBudget, live.length) : undefined;
  const { set, carried } = await copying.draftStudy({
    name: test.name,
    level,
    cells: variants.map(({ label, share }, index) => ({
      name: label,
      share: present(share, 'share'),
      entityId: present(live[index], 'variant').id,
    })),
    ...scheduleFor(account.timeZone, deps.clock.now(), test.durationDays),
    budget,
  });
  // The study narrows A's audience, so protecting A has to stop it.
  const parentIds = [a.fields.campaignId, a.fields.adGroupId, a.id].filter((id) => typeof id === 'string');
  const row = newRow(STUDY_STEP, account, { type: 'study', id: null, name: test.name, parentIds }, [
    { id: STUDY_STEP, op: 'create', type: 'study', set, carried, from: {} },
  ]);
  const notes = [
    'Meta cannot pause a study. Once it is created it runs to its end, unless it is cancelled in Ads Manager.',
  ];
  if (owner) {
    const part =
      budget &&
      ('daily' in budget ? `${formatMoney(budget.daily, account.currency)} a day` : `${budget.lifetimePercent}%`);
    const use = part ? `Meta sets ${part} of it aside for the test` : 'Meta may give them unequal parts of it';
    notes.push(`The variants draw on the budget of the ${describeEntity(owner)}, which does not rise. ${use}.`);
  }
  return { row, notes };
}

function adTestBudget(
  { moneyStep, minDailyBudget }: ConnectedAccount,
  daily: string | null | undefined,
  cells: number,
): Study['budget'] {
  if (!daily) return { lifetimePercent: AD_TEST_PERCENT };
  const [whole, step] = [BigInt(daily), BigInt(moneyStep)];
  const part = larger(
    ((whole * BigInt(AD_TEST_PERCENT)) / 100n / step) * step,
    BigInt(minDailyBudget ?? 0) * BigInt(cells),
  );
  return { daily: String(part < whole ? part : whole) };
}

/** Either may have been edited since the variants were made. */
function confounders(a: LiveEntity, other: LiveEntity, variable: Variable): string[] {
  const tested: FieldName[] = VARIABLES[variable].fields;
  const fields = differences(
    pickFields(
      a.fields,
      COMPARED.filter((name) => !tested.includes(name)),
    ),
    other.fields,
  );
  const names = fields.map((name) => FIELD_LABELS[name].toLowerCase()).join(', ');
  return names
    ? [
        `The ${describeEntity(other)} now also differs from A in: ${names}. The result could not say which difference counts.`,
      ]
    : [];
}
