import { campaignDescription } from '../../../src/domain/campaigns/description.js';
import type { Plan } from '../../../src/domain/changes/plan.js';
import { draftLaunch, type LaunchOptions, planLaunch } from '../../../src/services/changes/planners/launch/index.js';
import { propose } from '../../../src/services/changes/propose.js';
import { syncFolder } from '../../../src/services/drive/sync.js';
import type { App } from '../../support/app.js';

/** Descriptions go through their schema, as an agent's would, and straight to the planner. */
export async function planning(app: App) {
  const { deps, account, workspace, meta, agent } = app;
  const { facebookPageId: pageId, pixelId, imageHash } = await meta.assets(account.externalId);
  const key = await deps.db
    .selectFrom('credentials')
    .selectAll()
    .where('kind', '=', 'workspace_key')
    .executeTakeFirstOrThrow();
  const defaults = {
    adSet: { targeting: { countries: ['US'] } },
    ad: {
      pageId,
      link: 'https://shop.example.com/boots',
      primaryTexts: ['Boots for real winters.'],
      headlines: ['Warm and dry'],
    },
  };
  const parse = (description: object) => campaignDescription.parse({ defaults, ...description });

  async function submit(plan: Plan) {
    const origin = {
      workspaceId: workspace.id,
      credentialId: key.id,
      requesterId: key.userId,
      clientName: 'Test',
      tool: 'test',
      reason: '',
    };
    const { id } = await propose(deps, { origin, requesterRole: 'owner', actor: 'operator', plan });
    return agent.status({ actionId: id });
  }

  return {
    ...{ pageId, pixelId, defaults, image: `image:${imageHash}` },
    draft: (description: object, options?: LaunchOptions) => draftLaunch(deps, account, parse(description), options),
    launch: async (description: object, options?: LaunchOptions) =>
      submit((await planLaunch(deps, account, parse(description), options)).plan),
    /** One new traffic campaign with one ad set. */
    oneAdSet: (name: string, ads: object[], adSet: object = {}) => ({
      campaigns: [{ name, objective: 'traffic', dailyBudget: 20, adSets: [{ ...adSet, ads }] }],
    }),
    /** The media ids of the files whose names start so. */
    async filesIn(folderId: string) {
      const { assets } = await syncFolder(deps, { workspace, accountIds: null }, folderId);
      return (start: string) => assets.filter(({ name }) => name.startsWith(start)).map(({ id }) => `drive:${id}`);
    },
  };
}
