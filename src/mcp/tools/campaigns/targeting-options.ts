import { z } from 'zod';
import { PLATFORMS } from '../../../domain/access/account.js';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { TARGETING_KINDS } from '../../../providers/research.js';
import { openAccount } from '../../../services/access/account-client.js';
import { accountId, after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

export const targetingOptions = defineTool({
  name: 'targeting_options',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    "Look up the platform's own ids of custom audiences, interests, languages or locations. They are candidates: " +
    'where several fit, let the person choose. On Meta, an option can be passed to audience_estimate as it is.',
  input: z.strictObject({
    platform: z.enum(PLATFORMS),
    accountId,
    kind: z.enum(TARGETING_KINDS),
    query: text(200).optional().describe('Part of the name. Needed for interests and locations'),
    after: after.optional(),
  }),
  output: z.object({
    kind: z.string(),
    note: z.string(),
    optionCount: z.number(),
    options: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        type: z.string().optional(),
        detail: z.string().optional(),
        size: z.number().optional(),
      }),
    ),
    nextCursor,
  }),
  async run({ platform, accountId, kind, query, after }, call) {
    const account = requirePlatform((await call.reach()).require(accountId), platform);
    const found = await openAccount(call.deps, account, 'read').findTargeting(kind, query);
    const { items, nextCursor } = pageOf(found, { after });
    const nothing = query ? 'Nothing matches. Try a shorter word, or another spelling.' : 'This account has none.';
    const note = found.length > 0 ? 'These are candidates, not choices. Confirm one before using its id.' : nothing;
    return { kind, note, optionCount: found.length, options: items, nextCursor };
  },
});
