import { advanceAutomation, openAutomationRun } from './activities.js';
import { createPause } from './pause.js';

/** A Schedule names the automation, and a request names the run that it queued. */
export type AutomationInput = { automationId: string } | { runId: string };

/** Takes one run of an automation through its steps, waiting for a sync or a platform as it goes. */
export async function automationWorkflow(input: AutomationInput): Promise<void> {
  const runId = 'runId' in input ? input.runId : await openAutomationRun(input);
  if (!runId) return;
  const pause = createPause({ runId });
  for (;;) {
    const waitMs = await advanceAutomation({ runId });
    if (waitMs === null) return;
    await pause(waitMs, 'Waiting for fresh data');
  }
}
