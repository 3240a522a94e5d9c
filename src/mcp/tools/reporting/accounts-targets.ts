import { z } from 'zod';
import { groupBy } from '../../../domain/collections.js';
import { fromMajor, toMajor } from '../../../domain/money.js';
import { TARGET_RESULTS } from '../../../domain/reporting/targets.js';
import { clientsAmong, editClient } from '../../../services/reporting/targets.js';
import { listSources } from '../../../store/sources/list.js';
import { accountIds, after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { type Access, defineTool, READ } from '../../tool.js';

/** A monthly budget limits what agents may propose, so the scope to propose is not enough to move it. */
const MANAGE: Access = { effect: 'change', scope: 'integrations:manage', role: 'workspace_admin' };

const target = z.number().min(0).max(1e12).optional();
const micros = (amount: number | undefined) =>
  amount === undefined ? undefined : fromMajor(amount) ? String(fromMajor(amount)) : null;
const major = (amount: string | null) => (amount ? toMajor(amount) : null);

const input = z
  .strictObject({
    operation: z.enum(['list', 'set', 'delete']),
    client: text(100).optional().describe('Its name'),
    accountIds: accountIds.optional().describe('All of its ad accounts, in one currency'),
    connectionIds: z.array(z.string().max(64)).max(100).optional().describe('All of its stores and other data sources'),
    targetCpa: target,
    resultKind: z
      .enum(TARGET_RESULTS)
      .optional()
      .describe("What the CPA counts. conversions: Google's, and Meta's purchases"),
    targetRoas: target.describe('3 is 300%'),
    monthlyBudget: target,
    after: after.optional(),
  })
  .refine(({ operation, client }) => operation === 'list' || client, { path: ['client'], error: 'Name the client' });

export const accountsTargets = defineTool({
  name: 'accounts_targets',
  area: 'reporting',
  access: { operations: { list: READ, set: MANAGE, delete: { ...MANAGE } }, choose: ({ operation }) => operation },
  narrows: false,
  destructive: true,
  description:
    "List, set or delete a client's CPA or ROAS target and monthly budget across its ad accounts, in major units. " +
    'What you leave out stays; 0 removes one. Policy blocks increases past the monthly budget: set it only as the person says.',
  input,
  output: z.object({
    clients: z.array(
      z.object({
        client: z.string(),
        accountIds: z.array(z.string()),
        connectionIds: z.array(z.string()).optional(),
        currency: z.string(),
        resultKind: z.string(),
        targetCpa: z.number().nullable(),
        targetRoas: z.number().nullable(),
        monthlyBudget: z.number().nullable(),
      }),
    ),
    nextCursor,
  }),
  async run({ operation, client: name = '', accountIds, after, ...given }, { deps, principal, ...call }) {
    const reach = await call.reach();
    const workspaceId = principal.workspace.id;
    if (operation !== 'list') {
      const set = {
        accounts: accountIds?.map((id) => reach.require(id, reach.includingDisabled)),
        sourceIds: given.connectionIds,
        resultKind: given.resultKind,
        targetCpa: micros(given.targetCpa),
        targetRoas: given.targetRoas === 0 ? null : given.targetRoas,
        monthlyBudget: micros(given.monthlyBudget),
      };
      const actor = `credential:${principal.credentialId}` as const;
      await editClient(deps, { workspaceId, actor, name, set: operation === 'set' ? set : null });
    }
    const clients = await clientsAmong(deps.db, workspaceId, principal.accountIds && reach.includingDisabled);
    const tied = groupBy(await listSources(deps.db, workspaceId), ({ clientId }) => clientId);
    const shown = clients.filter((client) => operation !== 'set' || client.name.toLowerCase() === name.toLowerCase());
    const { items, nextCursor } = pageOf(shown, { after }, (client) => ({
      ...client,
      client: client.name,
      connectionIds: tied.get(client.id)?.map(({ connectionId }) => connectionId),
      targetCpa: major(client.targetCpa),
      monthlyBudget: major(client.monthlyBudget),
    }));
    return { clients: items, nextCursor };
  },
});
