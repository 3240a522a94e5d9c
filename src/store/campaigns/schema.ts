import type { Generated } from 'kysely';
import type { Answers } from '../../domain/campaigns/brief/answers.js';
import type { TEMPLATE_CHANNELS, TEMPLATE_VIEWS } from '../../domain/campaigns/documents.js';
import type { Json } from '../json.js';

export interface CampaignTables {
  launchBriefs: { credentialId: string; answers: Json<Answers>; updatedAt: Date };
  campaignDrafts: {
    id: string;
    accountId: string;
    clientId: string;
    name: string;
    source: Json<Record<string, unknown>>;
    revision: number;
    faultCount: number | null;
    actionId: string | null;
    updatedAt: Date;
  };
  campaignTemplates: {
    id: Generated<string>;
    workspaceId: string;
    authorId: string;
    name: string;
    channel: (typeof TEMPLATE_CHANNELS)[number];
    view: (typeof TEMPLATE_VIEWS)[number];
    payload: Json<Record<string, unknown>>;
    accountIds: string[];
    updatedAt: Date;
  };
  splitTestLaunches: { testId: string; attempt: number; proposalId: string };
}
