import { z } from 'zod';
import { runsWorkspace } from '../../../domain/access/principal.js';
import { describeConnection } from '../../../services/integrations/overview.js';
import { readableSources } from '../../../services/sources/readable.js';
import { listKeptSources } from '../../../store/sources/sources.js';
import { defineTool, READ } from '../../tool.js';
import { connectionSummary, connectionsOf } from './shapes.js';

export const integrationsStatus = defineTool({
  name: 'integrations_status',
  area: 'integrations',
  access: READ,
  narrows: true,
  description:
    "List the workspace's connections: what each can do, how fresh its data is, and a warning if its token is about to expire.",
  input: z.strictObject({}),
  output: z.object({
    connections: z.array(connectionSummary),
    disconnectedWithData: z
      .array(z.object({ connectionId: z.string(), provider: z.string(), name: z.string() }))
      .optional(),
  }),
  async run(_input, call) {
    const [connections, reach] = await Promise.all([connectionsOf(call), call.reach()]);
    const { deps, principal } = call;
    const sources = await readableSources(deps, principal.workspace.id, principal, reach);
    const kept =
      runsWorkspace(principal) && !reach.isNarrowed ? await listKeptSources(deps.db, principal.workspace.id) : [];
    const isInCall = (account: { id: string }) => reach.includingDisabled.some(({ id }) => id === account.id);
    const described = connections
      .filter(
        ({ connection, accounts }) =>
          reach.concerns(accounts.map(({ id }) => id)) ||
          sources.some(({ connectionId }) => connectionId === connection.id),
      )
      .map(({ connection, accounts }) =>
        describeConnection(call.deps, { connection, accounts: accounts.filter(isInCall) }),
      );
    return { connections: await Promise.all(described), disconnectedWithData: kept.length > 0 ? kept : undefined };
  },
});
