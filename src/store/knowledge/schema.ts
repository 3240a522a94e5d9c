import type { Generated } from 'kysely';

type KnowledgeScope = 'all' | 'selected' | 'none';

export interface KnowledgeTables {
  knowledgeEntries: {
    id: Generated<string>;
    workspaceId: string;
    kind: 'skill' | 'shortcut';
    command: string;
    name: string;
    description: string;
    prompt: string;
    metaScope: KnowledgeScope;
    metaAccountIds: string[];
    integrationScope: KnowledgeScope;
    integrationConnectionIds: string[];
    favoriteOf: Generated<string[]>;
    updatedAt: Date;
  };
}
