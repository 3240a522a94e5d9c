import { z } from 'zod';
import { PROVIDERS } from '../../../providers/catalogue.js';
import { requireConnection, visibleConnections } from '../../../services/integrations/overview.js';
import type { Access, Call } from '../../tool.js';

/** A connection is shared by all its accounts, so it takes an admin of them all. */
export const MANAGE_CONNECTIONS: Access = { effect: 'change', scope: 'integrations:manage', role: 'workspace_admin' };

export const provider = z.enum(PROVIDERS).describe('As integrations_catalog names it');
export const connectionId = z.string().min(1).max(64).describe('From integrations_status');

export const setupLink = z.object({
  provider: z.string(),
  setupUrl: z.string(),
  expiresAt: z.string(),
  message: z.string(),
});

export const connectionSummary = z.object({
  connectionId: z.string(),
  provider: z.string(),
  name: z.string(),
  status: z.string(),
  accountCount: z.number(),
  enabledAccountCount: z.number(),
  capabilities: z.array(z.string()),
  streams: z.array(
    z.object({
      stream: z.string(),
      syncedAt: z.string().nullable(),
      coveredFrom: z.string().optional(),
      notes: z.array(z.string()).optional(),
      error: z.string().optional(),
    }),
  ),
  syncing: z.boolean().optional(),
  waitingFor: z.string().optional(),
  tokenExpiresAt: z.string().nullable(),
  warning: z.string().optional(),
  lastError: z.string().nullable(),
});

export const connectionsOf = ({ deps, principal }: Call) => visibleConnections(deps, principal.workspace.id, principal);

export const connectionIn = async (call: Call, input: { connectionId: string; provider?: string }) =>
  requireConnection(await connectionsOf(call), input.connectionId, input);
