import type { Principal } from '../../domain/access/principal.js';
import { type Definition, invalidAt, parseDefinition, withCurrencies } from '../../domain/automations/definition.js';
import { problemOfChannel } from '../channels/queue.js';
import type { Deps } from '../deps.js';
import { NO_MODEL } from './model-step.js';
import { audienceOf, settleScope, territoryOf } from './scope.js';

/** Validates a definition against the editor's workspace, and returns it as it is stored: with defaults, our ids and currencies. */
export async function checkDefinition(deps: Deps, editor: Principal, given: unknown): Promise<Definition> {
  const workspaceId = editor.workspace.id;
  const { schedule, sources, steps, ...asked } = parseDefinition(given);
  const scope = await settleScope(deps, workspaceId, editor, asked, 'definition');
  const territory = await territoryOf(deps, workspaceId, editor, scope);
  const definition = { schedule, ...scope, sources, steps };
  for (const [index, step] of steps.entries()) {
    const path = `definition.steps[${index}]`;
    if (step.type === 'model' && !deps.model) throw invalidAt(path, NO_MODEL);
    if (step.type !== 'message' || step.channelId === undefined) continue;
    const problem = await problemOfChannel(deps, {
      workspaceId,
      channelId: step.channelId,
      accountIds: audienceOf(territory, definition),
    });
    if (problem) throw invalidAt(`${path}.channelId`, problem.message);
  }
  return withCurrencies(
    definition,
    territory.accounts.map(({ currency }) => currency),
  );
}
