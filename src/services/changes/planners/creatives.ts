import { suffixed } from '../../../domain/campaigns/source.js';
import type { ActionOf } from '../../../domain/changes/actions.js';
import { newRow, uploadRow } from '../../../domain/changes/new-row.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import type { Capture } from '../../../domain/changes/provenance.js';
import { assetIdOf, assetRefOf } from '../../../domain/creatives/asset.js';
import { checkFilename } from '../../../domain/creatives/image.js';
import { Refusal } from '../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { holdStagedMedia } from '../../../store/changes/media.js';
import { openLibrary } from '../../creatives/library.js';
import type { Deps } from '../../deps.js';

export interface CreativeRow {
  row: PlanRow;
  /** The action's target and parameters, as the platform and the staged bytes have them. */
  target: { id: string; name: string };
  params?: object;
  notes: string[];
  /** All that may be cited, or kept, about its asset. */
  capture: Capture;
}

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

/** A new creative and a paused ad beside the source. `earlier` are the plan's other rows, which may fill the same ad set. */
export async function planCopy(
  deps: Deps,
  account: ConnectedAccount,
  rowId: string,
  { target_entity: target, params }: ActionOf<'duplicate_ad_with_creative'>,
  earlier: PlanRow[],
): Promise<CreativeRow> {
  const { library } = await openLibrary(deps, account, 'write');
  const asset = await library.find(assetRefOf(params.asset_id));
  if (!asset)
    throw new Refusal(
      'asset_not_found',
      `"${account.name}" has no ${params.asset_id}. Use an asset_id from get-creative-library.`,
    );
  if (!asset.ready)
    throw new Refusal(
      'asset_not_ready',
      `Meta reports ${params.asset_id} as ${asset.status ?? 'not ready'}. Wait until it is ready, or choose another.`,
      true,
    );
  const copy = await library.draftCopy(target.id, asset);
  if (!copy)
    throw new Refusal('entity_not_found', `"${account.name}" has no ad ${target.id}. Ask the person for the ad's id.`);

  const { source, creative, ad } = copy;
  if (earlier.filter(({ entity }) => entity.parentIds.includes(source.adGroupId)).length >= copy.room)
    throw new Refusal(
      'ad_set_full',
      `The ad set of "${source.name}" can take no more ads. Archive one in Ads Manager first.`,
      true,
    );
  const name = suffixed(source.name, ` ${params.name_suffix || '- Copy'}`);
  const creativeStep = `${rowId}-creative`;
  const swap = `"${name}" copies the ad "${source.name}" (${target.id}), with the ${asset.kind} ${asset.name ? `"${asset.name}"` : asset.id}.`;
  return {
    row: newRow(rowId, account, { type: 'ad', id: null, name, parentIds: [source.campaignId, source.adGroupId] }, [
      { id: creativeStep, op: 'create', type: 'creative', ...creative, from: {} },
      {
        id: `${rowId}-ad`,
        op: 'create',
        type: 'ad',
        ...ad,
        set: { ...ad.set, name, status: 'paused' },
        from: { creativeId: creativeStep },
      },
    ]),
    target: { id: target.id, name: source.name },
    notes: [[swap, ...copy.differences].join(' ')],
    capture: {
      service: 'meta_marketing_api',
      level: 'asset',
      data: {
        asset_id: assetIdOf(asset),
        asset_type: asset.kind,
        account_id: account.id,
        ready: asset.ready,
        status: asset.status,
      },
    },
  };
}
