import { z } from 'zod';
import { MOST_ADS_IN_A_SET } from '../../domain/campaigns/description.js';
import type { Launching } from '../launching.js';
import { settingsLost } from './creative-params.js';
import { EDGES, succeeded } from './nodes.js';
import { readPosts } from './posts.js';
import { type MetaAccount, readNode } from './read-entity.js';
import { createParams } from './write-params.js';

/** Past this many, listing the account's ad sets costs less quota than reading each. */
const READ_SINGLY = 4;

const ROOM_FIELDS = `id,account_id,is_dynamic_creative,ads.limit(${MOST_ADS_IN_A_SET}){id}`;
const adSet = z.object({
  id: z.string(),
  account_id: z.string(),
  is_dynamic_creative: z.boolean().optional(),
  ads: z.object({ data: z.array(z.unknown()) }).optional(),
});

const adWithPost = z.object({
  account_id: z.string(),
  creative: z.object({ effective_object_story_id: z.string().optional() }).optional(),
});

export function launchingOn(account: MetaAccount): Launching {
  const { graph, id: act, unit } = account;

  return {
    async roomIn(ids) {
      const adSets = await (ids.length > READ_SINGLY
        ? graph.all(`${act}/adsets`, { fields: ROOM_FIELDS }, adSet)
        : Promise.all(ids.map((id) => readNode(account, id, ROOM_FIELDS, adSet))));
      return new Map(
        adSets
          .filter((node) => node !== null)
          .map(({ id, ads, is_dynamic_creative: isDynamic }) => [
            id,
            Math.max(0, (isDynamic ? 1 : MOST_ADS_IN_A_SET) - (ads?.data.length ?? 0)),
          ]),
      );
    },

    async postOf(adId) {
      const ad = await readNode(account, adId, 'account_id,creative{effective_object_story_id}', adWithPost);
      return ad?.creative?.effective_object_story_id ?? null;
    },

    readPosts: (ids) => readPosts(account, ids),

    async validate(creation) {
      const { type, fields, carried } = creation;
      // Without the label, which Meta would otherwise create.
      const { adlabels: _, ...params } = createParams({ type, fields, carried, marker: '' }, unit);
      // An ad cannot be tried before its ad set exists, but its creative can.
      const [edge, tried] =
        type === 'ad' ? [EDGES.creative, params.creative] : [EDGES[type as keyof typeof EDGES], params];
      await graph.post({
        path: `${act}/${edge}`,
        params: { ...(tried as object), execution_options: ['validate_only'] },
        shape: succeeded,
        permit() {},
      });
    },

    settingsLost,
  };
}
