import type { ActionOf } from '../../../domain/changes/actions.js';
import { uploadRow } from '../../../domain/changes/new-row.js';
import type { Plan } from '../../../domain/changes/plan.js';
import { checkFilename, type ImageType, readImage } from '../../../domain/creatives/image.js';
import { Refusal } from '../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { holdStagedMedia } from '../../../store/changes/media.js';
import { openLibrary } from '../../creatives/library.js';
import type { Deps } from '../../deps.js';
import { stageImage } from '../staging.js';
import type { CreativeRow } from './actions.js';

export const DIRECT_UPLOAD = {
  field: 'base64',
  types: ['image/png', 'image/jpeg', 'image/gif'],
  mostBytes: 512_000,
} as const;

/** Holds the action to the bytes that this account has staged. */
export async function planUpload(
  deps: Deps,
  account: ConnectedAccount,
  rowId: string,
  { target_entity: target, params }: ActionOf<'upload_asset'>,
): Promise<CreativeRow> {
  await openLibrary(deps, account, 'write');
  if (![account.id, account.externalId].includes(target.id) && `act_${target.id}` !== account.externalId)
    throw new Refusal(
      'account_not_accessible',
      `target_entity.id: this token reaches only the ad account ${account.externalId}.`,
    );
  if (params.asset_type === 'video')
    throw new Refusal('video_upload_blocked', 'Only JPEG and PNG images can be uploaded. Add a video in Ads Manager.');
  const staged = await holdStagedMedia(deps.db, account.id, params.staged_asset_id, deps.clock.now());
  if (!staged)
    throw new Refusal(
      'staged_asset_not_found',
      'This account has no image staged under that staged_asset_id, or no longer. Send it with upload-asset.',
    );

  const manifest = {
    staged_asset_id: staged.id,
    content_sha256: staged.sha256,
    mime_type: staged.mimeType,
    size_bytes: staged.sizeBytes,
  };
  for (const name of ['content_sha256', 'mime_type', 'size_bytes'] as const) {
    if (params[name] !== undefined && params[name] !== manifest[name])
      throw new Refusal(
        'staged_asset_mismatch',
        `params.${name}: the staged image has ${manifest[name]}. Give that, or stage the image that you mean.`,
      );
  }
  checkFilename(params.filename, staged.mimeType);
  return {
    row: uploadRow(rowId, account, params.filename, {
      id: `${rowId}-image`,
      type: 'image',
      contentSha256: staged.sha256,
    }),
    target: { id: account.externalId, name: account.name },
    params: manifest,
    notes: [],
    capture: {
      service: 'staged_assets',
      level: 'asset',
      data: { ...manifest, account_id: account.id, frozen: true, immutable: true },
    },
  };
}

export async function planDirectUpload(
  deps: Deps,
  account: ConnectedAccount,
  { fileName, mimeType, base64 }: { fileName: string; mimeType: ImageType; base64: string },
): Promise<Plan> {
  if (account.platform === 'meta') await openLibrary(deps, account, 'write');
  const image = readImage(base64, DIRECT_UPLOAD);
  if (image.mimeType !== mimeType)
    throw new Refusal('invalid_image', `mimeType: the bytes are ${image.mimeType}. Give that, or send the other file.`);
  checkFilename(fileName, mimeType, 'fileName');
  const staged = await stageImage(deps, account, image);
  const row = uploadRow('r1', account, fileName, { id: 'r1-image', type: 'image', contentSha256: staged.sha256 });
  return { version: 1, title: `Upload "${fileName}"`, rows: [row], notes: [] };
}
