import { z } from 'zod';
import { PLATFORMS } from '../../../domain/access/account.js';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { DIRECT_UPLOAD_TOOL } from '../../../domain/changes/policy/approval.js';
import { isUnderWay, STATUS_MESSAGES } from '../../../domain/changes/status.js';
import { ASSET_KINDS, assetIdOf } from '../../../domain/creatives/asset.js';
import { Refusal } from '../../../domain/refusal.js';
import { whenAtRest } from '../../../services/changes/at-rest.js';
import { DIRECT_UPLOAD, planDirectUpload } from '../../../services/changes/planners/uploads.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import { listMedia } from '../../../services/creatives/media.js';
import { accountId, text } from '../../inputs.js';
import { nextCursor, reasons } from '../../outputs.js';
import { type Call, change, defineTool, READ } from '../../tool.js';

const UPLOAD_FIELDS = ['fileName', 'mimeType', 'base64'] as const;

const input = z.strictObject({
  operation: z.enum(['list', 'upload']),
  platform: z.enum(PLATFORMS),
  accountId,
  kind: z.enum(ASSET_KINDS).optional(),
  after: z.string().max(2000).optional(),
  fileName: text(200).optional(),
  mimeType: z.enum(DIRECT_UPLOAD.types).optional(),
  base64: z.string().optional(),
});

const listed = z.object({
  mediaId: z.string(),
  assetId: z.string().optional(),
  kind: z.string(),
  name: z.string().nullable(),
  ready: z.boolean(),
  status: z.string().nullable(),
  width: z.number().nullable(),
  height: z.number().nullable(),
  durationSeconds: z.number().nullable(),
  createdAt: z.string().nullable(),
  previewUrl: z.string().nullable(),
});

async function reportUpload(submitted: ProposalView, { deps }: Call) {
  const { proposal, status, rows } = await whenAtRest(deps, submitted);
  const id = status === 'landed' ? (rows[0]?.steps[0]?.resultId ?? undefined) : undefined;
  return {
    actionId: proposal.id,
    status,
    message: isUnderWay(status)
      ? 'It is still on its way. Send the same call again for its id.'
      : STATUS_MESSAGES[status],
    reasons: proposal.verdict.allowed ? rows.flatMap((row) => row.reasons) : proposal.verdict.reasons,
    [proposal.plan.rows[0]?.account.platform === 'meta' ? 'imageHash' : 'assetId']: id,
    mediaId: id && assetIdOf({ kind: 'image', id }),
  };
}

export const campaignMedia = defineTool({
  name: DIRECT_UPLOAD_TOOL,
  area: 'campaigns',
  access: { operations: { list: READ, upload: change('campaigns:write') }, choose: ({ operation }) => operation },
  narrows: false,
  openWorld: true,
  files: ['base64'],
  description:
    "List an account's images and videos, or upload one image of up to 512,000 bytes, given fileName, mimeType and base64. An upload makes no ad and needs no approval. The person uploads larger files and videos on the console's Launches page.",
  input,
  output: z
    .object({
      media: z.array(listed),
      nextCursor,
      actionId: z.string(),
      status: z.string(),
      message: z.string(),
      reasons,
      imageHash: z.string(),
      assetId: z.string(),
      mediaId: z.string(),
    })
    .partial(),
  async run(given, call) {
    const account = requirePlatform((await call.reach()).require(given.accountId), given.platform);
    const { operation, kind, after, fileName, mimeType, base64 } = given;
    if (operation === 'list') {
      const stray = UPLOAD_FIELDS.find((field) => given[field] !== undefined);
      if (stray) throw new Refusal('invalid_input', `${stray}: leave it out, or use the operation "upload".`);
      const { items, next } = await listMedia(call.deps, account, kind, after);
      const isGoogles = account.platform === 'google_ads';
      const media = items.map((asset) => ({
        ...asset,
        mediaId: assetIdOf(asset),
        assetId: isGoogles ? asset.id : undefined,
      }));
      return { media, nextCursor: next };
    }
    if (!fileName || !mimeType || base64 === undefined) {
      const missing = UPLOAD_FIELDS.filter((field) => given[field] === undefined);
      throw new Refusal(
        'invalid_input',
        `${missing.join(', ')}: an upload needs ${missing.length > 1 ? 'these' : 'it'}.`,
      );
    }
    const plan = await planDirectUpload(call.deps, account, { fileName, mimeType, base64 });
    const reason = call.userStatement ?? 'An image for later ads.';
    if ((await call.rehearse(plan, reason)).mode === 'suggest')
      throw new Refusal(
        'suggest_only',
        `"${account.name}" is in suggest-only mode, so nothing is uploaded to it.`,
        true,
      );
    return reportUpload(await call.submit(plan, reason), call);
  },
  report: reportUpload,
});
