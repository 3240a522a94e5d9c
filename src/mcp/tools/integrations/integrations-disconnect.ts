import { z } from 'zod';
import type { Provider } from '../../../domain/access/connection.js';
import { Refusal } from '../../../domain/refusal.js';
import { definitionOf } from '../../../providers/catalogue.js';
import { deleteKeptData, disconnect } from '../../../services/integrations/disconnect.js';
import { defineTool } from '../../tool.js';
import { connectionId, connectionIn, MANAGE_CONNECTIONS, provider } from './shapes.js';

const DELETED = 'All that it imported was deleted.';
const KEPT =
  'What it imported is kept, hidden, for a later reconnection. Ask the person whether to delete it, and if so call this again with deleteData.';

export function revocationNews(provider: Provider, isRevoked: boolean): string {
  const { done = '', byHand = 'If nothing else uses it, revoke it at the provider too.' } =
    definitionOf(provider)?.revocation ?? {};
  return isRevoked
    ? `The token was erased and revoked. ${done}`.trim()
    : `The token was erased here, but not revoked. ${byHand}`;
}

export const integrationsDisconnect = defineTool({
  name: 'integrations_disconnect',
  area: 'integrations',
  access: MANAGE_CONNECTIONS,
  narrows: false,
  destructive: true,
  description:
    'Disconnect a connection at once: erase its token, stop its syncs and hide its data. Ads keep running. A Shopify app is uninstalled. Only a person can connect it again.',
  input: z.strictObject({
    provider,
    connectionId,
    deleteData: z.boolean().optional().describe('Also delete what a source imported, now or later'),
  }),
  output: z.object({
    connectionId: z.string(),
    status: z.literal('disconnected'),
    revokedAtProvider: z.boolean().optional(),
    dataDeleted: z.boolean().optional(),
    message: z.string(),
  }),
  async run({ deleteData = false, ...input }, call) {
    const source = definitionOf(input.provider);
    if (deleteData && !source)
      throw new Refusal(
        'invalid_arguments',
        'deleteData: only store, billing and analytics data can be deleted. Leave it out.',
      );
    const answer = { connectionId: input.connectionId, status: 'disconnected' as const };
    const erase = async () =>
      deleteData && deleteKeptData(call.deps, call.principal.workspace.id, input.connectionId, input.provider);
    if (await erase()) return { ...answer, dataDeleted: true, message: DELETED };

    const revokedAtProvider = await disconnect(call.deps, (await connectionIn(call, input)).connection);
    const message = revocationNews(input.provider, revokedAtProvider);
    if (!source) return { ...answer, revokedAtProvider, message };
    const dataDeleted = await erase();
    return { ...answer, revokedAtProvider, dataDeleted, message: `${message} ${dataDeleted ? DELETED : KEPT}` };
  },
});
