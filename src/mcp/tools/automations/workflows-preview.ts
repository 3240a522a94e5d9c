import { z } from 'zod';
import { Refusal } from '../../../domain/refusal.js';
import { previewSource, previewWorkflow, replayWorkflow } from '../../../services/automations/preview.js';
import { defineTool, READ } from '../../tool.js';
import { required } from '../campaigns/required.js';
import { automationId, document, sourceResults, stepResults, zone } from './shapes.js';

const message = 'This is a preview. Nothing was sent, proposed or saved.';

export const workflowsPreview = defineTool({
  name: 'workflows_preview',
  area: 'automations',
  access: { operations: { workflow: { ...READ, role: 'admin' }, source: READ }, choose: ({ operation }) => operation },
  narrows: false,
  openWorld: true,
  description:
    'Try an automation without sending or proposing anything. workflow (automationId, definition): what a run would do now, or with replay, ' +
    'what it would have done on each of the last 30 days. source (node, timeZone): the rows that one source finds.',
  input: z.strictObject({
    operation: z.enum(['workflow', 'source']),
    automationId: automationId.optional(),
    definition: document.optional(),
    replay: z.boolean().optional(),
    node: document.optional().describe("One of a definition's sources"),
    timeZone: zone.optional(),
  }),
  output: z.object({
    message: z.string(),
    asOf: z.string().optional(),
    nextRuns: z.array(z.string()).optional(),
    steps: stepResults.optional(),
    sources: sourceResults.optional(),
    replay: z.looseObject({}).optional(),
  }),
  async run(input, { deps, principal }) {
    if (input.operation === 'source') {
      if (input.replay) throw new Refusal('invalid_arguments', 'replay: this goes with the operation "workflow" only.');
      return {
        message,
        ...(await previewSource(deps, principal, required(input, 'node'), required(input, 'timeZone'))),
      };
    }
    const asked = [deps, principal, required(input, 'automationId'), required(input, 'definition')] as const;
    return {
      message,
      ...(input.replay ? { replay: await replayWorkflow(...asked) } : await previewWorkflow(...asked)),
    };
  },
});
