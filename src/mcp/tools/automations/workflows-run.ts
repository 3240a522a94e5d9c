import { z } from 'zod';
import { startRun } from '../../../services/automations/open-run.js';
import { change, defineTool } from '../../tool.js';
import { automationId } from './shapes.js';

export const workflowsRun = defineTool({
  name: 'workflows_run',
  area: 'automations',
  access: change('workflows:manage'),
  narrows: false,
  openWorld: true,
  description:
    'Run a saved automation now, even a disabled one. It may send messages and make proposals. Follow the jobId with jobs_status.',
  input: z.strictObject({ automationId }),
  output: z.object({ jobId: z.string(), automationId: z.string(), status: z.literal('queued'), message: z.string() }),
  async run({ automationId }, { deps, principal }) {
    const jobId = await startRun(deps, principal, automationId);
    return {
      jobId,
      automationId,
      status: 'queued' as const,
      message: 'Queued. jobs_status with this jobId as id gives what it found and did.',
    };
  },
});
