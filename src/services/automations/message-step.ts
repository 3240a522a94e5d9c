import { type Composed, composeMessage } from '../../domain/automations/compose.js';
import type { StepOf } from '../../domain/automations/definition.js';
import { foundFor } from '../../domain/automations/reading.js';
import { hoursBefore } from '../../domain/automations/schedule.js';
import { listResting, startCooldowns } from '../../store/automations/cooldowns.js';
import { type Db, inTransaction } from '../../store/database.js';
import { queueMessage } from '../channels/queue.js';
import type { Deps } from '../deps.js';
import { type Commit, outcomeOf, type StepContext } from './context.js';
import { audienceOf } from './scope.js';

export const NOTHING_NEW = 'There was nothing new to tell.';

/** By channel, so that a channel which is added later still hears of what the others were told. */
const topicOf = ({ automation, territory }: StepContext, { channelId = '' }: StepOf<'message'>) => ({
  workspaceId: territory.workspaceId,
  topic: `message:${automation.id}:${channelId}`,
});

export async function draftMessage(
  { db, clock }: Deps,
  context: StepContext,
  step: StepOf<'message'>,
): Promise<Composed | undefined> {
  const { automation, found, earlier, at } = context;
  const since = hoursBefore(automation.definition.schedule, at, step.cooldownHours);
  const resting = new Set(
    step.cooldownHours > 0 ? await listResting(db, topicOf(context, step), since, clock.now()) : [],
  );
  return composeMessage(automation, step, foundFor(step, found), earlier, (subject) => resting.has(subject));
}

export async function sendMessage(
  deps: Deps,
  context: StepContext,
  step: StepOf<'message'>,
  key: string,
  commit: Commit,
): Promise<void> {
  const draft = await draftMessage(deps, context, step);
  if (!draft) return commit(deps.db, outcomeOf(step, 'nothing_to_do', NOTHING_NEW));
  const { message, subjects } = draft;
  const { channelId } = step;
  const { territory, automation } = context;
  const detail = channelId
    ? 'The message was queued for its channel.'
    : 'The step has no channel, so the message is only kept here.';
  async function record(transaction: Db) {
    await commit(transaction, { ...outcomeOf(step, 'done', detail), message, channelId });
    if (!step.always) await startCooldowns(transaction, topicOf(context, step), subjects, context.at);
  }
  if (!channelId) return inTransaction(deps.db, record);
  const problem = await queueMessage(
    deps,
    {
      workspaceId: territory.workspaceId,
      channelId,
      key,
      message,
      accountIds: audienceOf(territory, automation.definition),
    },
    record,
  );
  if (problem)
    await commit(deps.db, { ...outcomeOf(step, 'failed', `The message was not sent. ${problem.message}`), message });
}
