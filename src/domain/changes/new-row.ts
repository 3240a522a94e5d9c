import type { AdAccount } from '../access/account.js';
import type { PlanRow, Step, UploadStep } from './plan.js';
import { accountOfRow } from './update-row.js';

/** A row that waits for no other, and moves no budget. */
export const newRow = (id: string, account: AdAccount, entity: PlanRow['entity'], steps: Step[]): PlanRow => ({
  id,
  account: accountOfRow(account),
  entity,
  dependsOn: [],
  steps,
  budgets: [],
  evidence: null,
});

/** Puts one file in the account's library, under `name`. */
export const uploadRow = (
  id: string,
  account: AdAccount,
  name: string,
  step: Omit<UploadStep, 'op' | 'set'>,
): PlanRow =>
  newRow(id, account, { type: step.type, id: null, name, parentIds: [] }, [{ ...step, op: 'upload', set: {} }]);
