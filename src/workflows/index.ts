export { automationWorkflow } from './automation.js';
export { batchWorkflow } from './batch.js';
export { channelWorkflow } from './channel.js';
export { observationWorkflow } from './observation.js';
export { proposalWorkflow } from './proposal.js';
export { deliveryWorkflow, signalCheckWorkflow } from './signal.js';
export { sourceSyncWorkflow } from './source-sync.js';
export { syncWorkflow } from './sync.js';
