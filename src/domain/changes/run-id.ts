/** The id of a proposal's workflow, by which the pages link to its run. */
export const proposalWorkflowId = (actionId: string): string => `proposal/${actionId}`;
