import type { Principal } from '../../domain/access/principal.js';
import { hasStep } from '../../domain/automations/definition.js';
import { type Automation, listRevisions } from '../../store/automations/automations.js';
import { listRuns, type Run } from '../../store/automations/runs.js';
import { problemOfChannel } from '../channels/queue.js';
import type { Deps } from '../deps.js';
import { authorOf, canSee } from './authority.js';
import { NO_MODEL } from './model-step.js';

export interface AutomationView extends Automation {
  /** What will keep it from doing all that it says. */
  problems: string[];
  /** Its author may no longer do what it does. */
  isOrphaned: boolean;
  lastRun: Run | undefined;
}

export const runsOf = ({ db }: Deps, viewer: Principal, automationId: string, limit: number): Promise<Run[]> =>
  listRuns(db, { workspaceId: viewer.workspace.id, within: viewer.accountIds, automationId }, limit);

/** An earlier revision may have read accounts that the viewer does not reach. */
export const revisionsOf = async ({ db }: Deps, viewer: Principal, automationId: string, limit: number) =>
  (await listRevisions(db, automationId, limit)).filter((revision) => canSee(viewer, revision));

export async function viewAutomation(deps: Deps, viewer: Principal, automation: Automation): Promise<AutomationView> {
  const { id, workspaceId, definition, accountIds } = automation;
  const [author, [lastRun]] = await Promise.all([authorOf(deps, automation), runsOf(deps, viewer, id, 1)]);
  const problems = 'code' in author ? [author.message] : [];
  if (hasStep(definition, 'model') && !deps.model) problems.push(NO_MODEL);
  for (const [index, step] of definition.steps.entries()) {
    if (step.type !== 'message') continue;
    const { channelId } = step;
    const problem = channelId
      ? (await problemOfChannel(deps, { workspaceId, channelId, accountIds: accountIds ?? [] }))?.message
      : 'It has no channel, so its message is only kept with the run.';
    if (problem) problems.push(`Step ${index + 1}: ${problem}`);
  }
  return { ...automation, problems, isOrphaned: 'code' in author, lastRun };
}
