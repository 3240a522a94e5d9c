import { reachesAll } from '../domain/access/principal.js';
import type { Plan } from '../domain/changes/plan.js';
import { present } from '../domain/collections.js';
import { digestOf } from '../domain/digest.js';
import { type Reason, Refusal } from '../domain/refusal.js';
import { PlatformError } from '../providers/platform-error.js';
import { Reach } from '../services/access/accounts.js';
import { runOnce } from '../services/access/operations.js';
import { viewProposal } from '../services/changes/proposal-view.js';
import { type ProposalRequest, propose, rehearse } from '../services/changes/propose.js';
import type { Deps } from '../services/deps.js';
import { recordCall } from '../store/access/calls.js';
import { findPrincipal } from '../store/access/credentials.js';
import { finishOperation } from '../store/access/operations.js';
import { findProposal } from '../store/changes/proposals.js';
import type { AdmittedCall } from './admit.js';
import { hasRole } from './authority.js';
import { frontOf } from './front.js';
import { summarise } from './proposal-summary.js';
import { errorResult, successResult, type ToolResult } from './result.js';
import { type Call, needsKey, type Tool } from './tool.js';

type Data = Record<string, unknown>;

/** Runs an admitted call. From here on, a failure is a tool result. */
export async function runCall(deps: Deps, admitted: AdmittedCall): Promise<ToolResult> {
  const { principal, tool, input, userStatement } = admitted;
  const stopTimer = deps.timers.tool();
  let result: ToolResult;
  let failure: Reason | undefined;
  try {
    if (admitted.accountIds && !tool.narrows) {
      throw new Refusal(
        'account_ids_not_accepted',
        `${tool.name} does not take accountIds. Leave it out; an accountId goes inside input.`,
      );
    }
    // Checked even by a tool that reads no account.
    if (admitted.accountIds) await callFor(deps, admitted, undefined).reach();
    result = successResult(principal, await runForData(deps, admitted));
  } catch (error) {
    const { code, message } = reasonFor(deps, error);
    failure = { code, message: frontOf(principal).rewordings[code] ?? message };
    result = errorResult(principal, failure);
  }
  stopTimer({ tool: tool.name, outcome: failure?.code === 'internal_error' ? 'failed' : failure ? 'refused' : 'ok' });
  if (tool.unrecorded) return result;
  const entry = {
    tool: tool.name,
    input: JSON.stringify(withoutFiles(tool, input)),
    userStatement,
    errorCode: failure?.code,
    result: result.content[0].text,
  };
  // The call has happened, and its caller must hear so whether or not the history takes it.
  await recordCall(deps.db, { ...entry, credentialId: principal.credentialId, createdAt: deps.clock.now() }).catch(
    (err) => deps.log.error({ err }, 'call not recorded'),
  );
  return result;
}

/** The call alone, for a caller inside the product: its data, or its refusal thrown. */
export const runForData = (deps: Deps, admitted: AdmittedCall): Promise<Data> =>
  needsKey(admitted.access) ? runChange(deps, admitted) : runTool(deps, admitted);

const withoutFiles = ({ files = [] }: Tool, input: Data): Data => ({
  ...input,
  ...Object.fromEntries(files.map((name) => [name, `(${String(input[name] ?? '').length} characters)`])),
});

function reasonFor(deps: Deps, error: unknown): Reason {
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  deps.log.error({ err: error }, 'tool failed');
  return {
    code: 'internal_error',
    message: 'The call failed unexpectedly. If it was a change, check jobs_status before trying it again.',
  };
}

async function runTool(deps: Deps, admitted: AdmittedCall, operationId?: string): Promise<Data> {
  const { tool, input } = admitted;
  try {
    return tool.output.parse(await tool.run(input, callFor(deps, admitted, operationId)));
  } catch (error) {
    // A tool only ever reads from a platform, so this left nothing half done.
    throw error instanceof PlatformError ? new Refusal(error.reason.code, error.message, !error.permanent) : error;
  }
}

async function runChange(deps: Deps, admitted: AdmittedCall): Promise<Data> {
  const { principal, tool, access, input, accountIds, idempotencyKey } = admitted;
  const key = {
    credentialId: principal.credentialId,
    tool: tool.name,
    key: present(idempotencyKey, 'idempotency key'),
    argumentsHash: digestOf({ input, accountIds }),
  };
  let fresh: Data | undefined;
  const outcome = await runOnce(deps, key, async (operationId) => {
    await checkStillAllowed(deps, admitted);
    fresh = await runTool(deps, admitted, operationId);
    return access.effect === 'proposal' ? { actionId: String(fresh.actionId) } : { result: fresh };
  });
  if (fresh) return fresh;
  if ('refusal' in outcome) throw new Refusal(outcome.refusal.code, outcome.refusal.message);
  if ('result' in outcome) return outcome.result as Data;
  const proposal = present(await findProposal(deps.db, outcome.actionId), 'proposal of an operation');
  if (!reachesAll(principal, proposal.accountIds))
    throw new Refusal('proposal_unavailable', 'This connection no longer has access to the accounts of that proposal.');
  const view = await viewProposal(deps, proposal);
  return tool.report ? tool.output.parse(await tool.report(view, callFor(deps, admitted, undefined))) : summarise(view);
}

/** A change may have waited for its turn since it was admitted. */
async function checkStillAllowed({ db, clock }: Deps, { principal, access }: AdmittedCall) {
  const current = await findPrincipal(db, { credentialId: principal.credentialId }, clock.now());
  if (!current || !hasRole(current, access))
    throw new Refusal('role_changed', 'Your role or your key no longer allows this.', true);
  if (access.effect === 'proposal' && current.workspace.plan !== 'active') {
    throw new Refusal('plan_inactive', 'This workspace is in preview, so it takes no proposals.', true);
  }
}

function callFor(deps: Deps, admitted: AdmittedCall, operationId: string | undefined): Call {
  const { principal, tool, accountIds, userStatement } = admitted;
  const { workspace, credentialId, userId, clientName } = principal;
  const requestFor = (plan: Plan, reason: string, alongside?: ProposalRequest['alongside']): ProposalRequest => ({
    origin: { workspaceId: workspace.id, credentialId, requesterId: userId, clientName, tool: tool.name, reason },
    requesterRole: principal.role,
    actor: `credential:${credentialId}`,
    plan,
    async alongside(transaction, proposal) {
      await alongside?.(transaction, proposal);
      await finishOperation(transaction, present(operationId, 'operation of a proposal'), { actionId: proposal.id });
    },
  });
  const submit: Call['submit'] = async (...request) => viewProposal(deps, await propose(deps, requestFor(...request)));
  return {
    deps,
    principal,
    userStatement,
    reach: async () => (await Reach.of(deps.db, workspace.id, principal)).narrowedTo(accountIds),
    rehearse: async (plan, reason) =>
      summarise(await viewProposal(deps, await rehearse(deps, requestFor(plan, reason)))),
    propose: async (...request) => summarise(await submit(...request)),
    submit,
  };
}
