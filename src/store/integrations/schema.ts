import type { Generated } from 'kysely';
import type { Provider } from '../../domain/access/connection.js';

export interface IntegrationTables {
  connections: {
    id: string;
    workspaceId: string;
    provider: Provider;
    externalId: string;
    /** Who signed in, where `externalId` names something else. */
    holderId: string | null;
    name: string;
    baseUrl: string | null;
    sealedSecret: string;
    method: 'token' | 'oauth';
    scopes: string[] | null;
    expiresAt: Date | null;
    createdAt: Date;
    disconnectedAt: Date | null;
  };
  setupLinks: {
    id: Generated<string>;
    workspaceId: string;
    userId: string;
    provider: Provider;
    connectionId: string | null;
    expiresAt: Date;
    usedAt: Date | null;
  };
}
