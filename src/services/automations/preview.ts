import type { Principal } from '../../domain/access/principal.js';
import { parseAs, type Step, scope, source, sourceInCurrency } from '../../domain/automations/definition.js';
import { presentFound } from '../../domain/automations/presenting.js';
import { closedGate } from '../../domain/automations/reading.js';
import type { StepOutcome } from '../../domain/automations/run.js';
import { nextTime, timeZone } from '../../domain/automations/schedule.js';
import { present } from '../../domain/collections.js';
import { timeIn } from '../../domain/local-time.js';
import type { Deps } from '../deps.js';
import { requireAutomation } from './authority.js';
import { checkDefinition } from './check.js';
import { outcomeOf, type StepContext } from './context.js';
import { draftMessage, NOTHING_NEW } from './message-step.js';
import { modelIsIdle } from './model-step.js';
import { draftProposals } from './propose-step.js';
import { replay } from './replay.js';
import { settleScope, territoryOf } from './scope.js';
import { evaluate } from './sources/index.js';

const ROWS_OF_A_SOURCE = 25;
const ROWS_OF_A_WORKFLOW = 15;

async function rehearseStep(deps: Deps, context: StepContext, step: Step): Promise<StepOutcome | StepOutcome[]> {
  const closed = closedGate(step, context.found);
  if (closed) return outcomeOf(step, 'skipped', closed);
  if (step.type === 'propose') return (await draftProposals(deps, context, step)).map(({ outcome }) => outcome);
  if (step.type === 'model')
    return modelIsIdle(context, step) ?? outcomeOf(step, 'skipped', 'A run would ask the model. A preview does not.');
  const draft = await draftMessage(deps, context, step);
  if (!draft) return outcomeOf(step, 'nothing_to_do', NOTHING_NEW);
  const detail = step.channelId
    ? 'This message would go to its channel.'
    : 'The step has no channel, so this message would only be kept with the run.';
  return { ...outcomeOf(step, 'done', detail), message: draft.message, channelId: step.channelId };
}

async function prepare(deps: Deps, viewer: Principal, id: string, given: unknown) {
  const { name, workspaceId } = await requireAutomation(deps.db, viewer, id);
  const definition = await checkDefinition(deps, viewer, given);
  return {
    automation: { id, workspaceId, name, definition },
    territory: await territoryOf(deps, workspaceId, viewer, definition),
  };
}

/** What a run would do now, with the viewer's own access. It reads the platform for what it would propose, and saves nothing. */
export async function previewWorkflow(deps: Deps, viewer: Principal, id: string, given: unknown) {
  const { automation, territory } = await prepare(deps, viewer, id, given);
  const { schedule, sources, steps } = automation.definition;
  const found = await evaluate(deps, territory, sources);
  const context: StepContext = { automation, author: viewer, territory, found, earlier: [], at: deps.clock.now() };
  for (const step of steps) context.earlier.push(...[await rehearseStep(deps, context, step)].flat());
  let after = context.at;
  const nextRuns = Array.from({ length: 3 }, () => {
    after = nextTime(schedule, after);
    return after.toISOString();
  });
  return {
    nextRuns,
    sources: found.map((one) => presentFound(one, Math.ceil(ROWS_OF_A_WORKFLOW / found.length))),
    steps: context.earlier,
  };
}

export async function replayWorkflow(deps: Deps, viewer: Principal, id: string, given: unknown) {
  const { automation, territory } = await prepare(deps, viewer, id, given);
  return replay(deps, territory, automation.definition);
}

/** One source alone. Beside its own options, it may name the accounts or the platform that a definition would. */
export async function previewSource(deps: Deps, viewer: Principal, node: Record<string, unknown>, zone: string) {
  const { accountIds, platform, ...own } = node;
  const asOf = timeIn(parseAs('timeZone', timeZone, zone), deps.clock.now());
  const [asked, parsed] = [parseAs('node', scope, { accountIds, platform }), parseAs('node', source, own)];
  const workspaceId = viewer.workspace.id;
  const territory = await territoryOf(
    deps,
    workspaceId,
    viewer,
    await settleScope(deps, workspaceId, viewer, asked, 'node'),
  );
  const priced = sourceInCurrency(
    parsed,
    territory.accounts.map(({ currency }) => currency),
    'node',
  );
  const [found] = await evaluate(deps, territory, [priced]);
  return { asOf, sources: [presentFound(present(found, 'source'), ROWS_OF_A_SOURCE)] };
}
