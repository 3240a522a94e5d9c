import { condition, defineSignal, proxyActivities, setHandler, workflowInfo } from '@temporalio/workflow';

export const approveSignal = defineSignal('approve');

const { step } = proxyActivities<{ step(name: string, workflowId: string): Promise<void> }>({
  startToCloseTimeout: '1m',
});

/** An approval as a tutorial would write it: an ordinary activity for each step. */
export async function textbookWorkflow(): Promise<void> {
  const { workflowId } = workflowInfo();
  let approved = false;
  setHandler(approveSignal, () => {
    approved = true;
  });
  for (const name of ['check policy', 'await approval']) await step(name, workflowId);
  if (!(await condition(() => approved, '30m'))) return;
  for (const name of ['read', 'write', 'keep receipt', 'read back', 'close']) await step(name, workflowId);
}
