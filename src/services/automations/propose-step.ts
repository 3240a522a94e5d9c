import {
  AUTOMATION_TOOL,
  chooseRows,
  describeChange,
  entityKey,
  FIELD_CHANGED,
  subjectOf,
} from '../../domain/automations/changes.js';
import { headingOf, LINES_SHOWN, reportedKey } from '../../domain/automations/compose.js';
import type { StepOf } from '../../domain/automations/definition.js';
import { describeRow } from '../../domain/automations/presenting.js';
import { foundFor } from '../../domain/automations/reading.js';
import { partsOfOpenStep, type StepOutcome } from '../../domain/automations/run.js';
import { hoursBefore } from '../../domain/automations/schedule.js';
import type { Plan } from '../../domain/changes/plan.js';
import { present, unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { firstLines, plural, visibleText } from '../../domain/text.js';
import {
  listEditedByPeople,
  listResting,
  listStillToChange,
  startCooldowns,
} from '../../store/automations/cooldowns.js';
import type { Db } from '../../store/database.js';
import { propose } from '../changes/propose.js';
import type { Deps } from '../deps.js';
import { type Commit, outcomeOf, type StepContext } from './context.js';
import { Planning } from './planning.js';

type Propose = StepOf<'propose'>;

/** Beyond the cap, so that rows which can never be proposed do not take the others' places run after run. */
const SPARE_ROWS = 20;
const MOST_REASON_CHARACTERS = 4000;

interface Draft {
  outcome: StepOutcome;
  proposal?: { plan: Plan; reason: string; subjects: string[] };
}

const topicOf = ({ territory }: StepContext, { change }: Propose) => ({
  workspaceId: territory.workspaceId,
  topic: FIELD_CHANGED[change],
});

async function restingFor({ clock }: Deps, db: Db, context: StepContext, step: Propose): Promise<Set<string>> {
  const since = hoursBefore(context.automation.definition.schedule, context.at, step.cooldownHours);
  const accountIds = context.territory.accounts.map(({ id }) => id);
  const proposed = await listResting(db, topicOf(context, step), since, clock.now());
  const fields = [FIELD_CHANGED[step.change]];
  const edited = await listEditedByPeople(db, accountIds, fields, since, AUTOMATION_TOOL);
  // A change now would block the scheduled one as drift, and so keep a temporary raise for good. Stopping a loss cannot wait.
  const awaited = step.change === 'pause' ? [] : await listStillToChange(db, accountIds, fields);
  return new Set([
    ...proposed,
    ...[...edited, ...awaited].map(({ accountId, entityId }) => entityKey(accountId, entityId)),
  ]);
}

function withoutProposal(step: Propose, { unreached, blocked }: Planning): StepOutcome {
  if (unreached.size > 0)
    return outcomeOf(step, 'failed', 'Nothing was proposed, because the platform could not be read.');
  if (blocked.length > 0) return outcomeOf(step, 'blocked', 'Nothing was proposed, because policy blocks it.');
  return outcomeOf(step, 'nothing_to_do', 'There was nothing to propose.');
}

/** What the step would propose now. The last draft also says what was left out. */
export async function draftProposals(
  deps: Deps,
  context: StepContext,
  step: Propose,
  canWait = false,
): Promise<Draft[]> {
  const { source, rows } = present(foundFor(step, context.found)[0], 'source of a step');
  const room = step.maxChanges - partsOfOpenStep(context.earlier).flatMap(({ changes = [] }) => changes).length;
  const resting = await restingFor(deps, deps.db, context, step);
  const choice = chooseRows(step, rows, (subject) => resting.has(subject), room + SPARE_ROWS);
  const planning = await new Planning(deps, context.territory, step, canWait).plan(choice.chosen, room);

  const overCap = planning.overCap + choice.beyond;
  const waiting = [
    ...(choice.resting > 0 ? [`In cooldown: ${choice.resting}.`] : []),
    ...(overCap > 0 ? [`Over the cap of ${step.maxChanges} a run: ${overCap}.`] : []),
  ];
  const drafts = planning.drafts.map(({ plan, rows: kept }): Draft => {
    const changes = kept.map((row) => describeRow(source, row));
    const reason = [`The automation "${context.automation.name}" found these. ${headingOf(source)}:`, ...changes].join(
      '\n',
    );
    return {
      outcome: {
        ...outcomeOf(step, 'done', `${describeChange(step)}: ${plural(kept.length, 'change')}.`),
        changes,
        keys: kept.map((row) => reportedKey(source, row)),
        hasMore: true,
      },
      proposal: {
        plan,
        reason: visibleText(reason.slice(0, MOST_REASON_CHARACTERS)),
        subjects: kept.map((row) => subjectOf(step, row)),
      },
    };
  });
  const last = drafts.pop() ?? { outcome: withoutProposal(step, planning) };
  const { unreached, blocked, refused } = planning;
  const held = choice.held.map(({ name, held: why }) => `"${name}" was left alone. ${why}`);
  const outcome: StepOutcome = {
    ...last.outcome,
    detail: [last.outcome.detail, ...waiting].join(' '),
    leftOut: firstLines(unique([...unreached.values(), ...blocked, ...refused, ...held]), LINES_SHOWN),
    isIncomplete: unreached.size > 0 || undefined,
    hasMore: undefined,
  };
  return [...drafts, { ...last, outcome }];
}

const STANDING: Partial<Record<string, string>> = {
  awaiting_approval: 'Sent for approval.',
  approved: 'Approved by policy.',
  blocked: 'Blocked by policy.',
};

/** The author is the requester, so whichever rule says who approves their proposals holds for their automation's too. */
export async function proposeChanges(
  deps: Deps,
  context: StepContext,
  step: Propose,
  canWait: boolean,
  commit: Commit,
): Promise<void> {
  const { automation, author } = context;
  const { credentialId, userId: requesterId, workspace } = author;
  if (workspace.plan !== 'active')
    return commit(deps.db, outcomeOf(step, 'blocked', 'This workspace is in preview, so it takes no proposals.'));
  const origin = {
    workspaceId: workspace.id,
    credentialId,
    requesterId,
    clientName: `Automation "${automation.name}"`,
    tool: AUTOMATION_TOOL,
  };
  for (const { outcome, proposal } of await draftProposals(deps, context, step, canWait)) {
    if (!proposal) return commit(deps.db, outcome);
    const { plan, reason, subjects } = proposal;
    await propose(deps, {
      origin: { ...origin, reason },
      requesterRole: author.role,
      actor: `credential:${credentialId}`,
      plan,
      async alongside(transaction, { id, status }) {
        const detail = `${outcome.detail} ${STANDING[status] ?? ''}`.trim();
        await commit(transaction, {
          ...outcome,
          status: status === 'blocked' ? 'blocked' : 'done',
          detail,
          actionIds: [id],
        });
        // The accounts are locked now, so this sees another automation that was first.
        const resting = await restingFor(deps, transaction, context, step);
        if (subjects.some((subject) => resting.has(subject)))
          throw new Refusal('conflict', 'Another automation proposed the same change.', true);
        if (status !== 'blocked') await startCooldowns(transaction, topicOf(context, step), subjects, context.at, id);
      },
    });
  }
}
