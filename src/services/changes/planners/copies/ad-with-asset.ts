import { conversionDomainOf } from '../../../../domain/campaigns/conversion-domain.js';
import { notCopyable, suffixed } from '../../../../domain/campaigns/source.js';
import type { ActionOf } from '../../../../domain/changes/actions.js';
import { newRow } from '../../../../domain/changes/new-row.js';
import type { PlanRow } from '../../../../domain/changes/plan.js';
import { defined, present } from '../../../../domain/collections.js';
import { assetIdOf } from '../../../../domain/creatives/asset.js';
import { together } from '../../../../domain/promises.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import type { Deps } from '../../../deps.js';
import type { CreativeRow } from '../actions.js';
import { Copier } from './copier.js';

/** A new creative and a paused ad beside the source. `earlier` are the plan's other rows, which may fill the same ad set. */
export async function planCopy(
  deps: Deps,
  account: ConnectedAccount,
  rowId: string,
  { target_entity: target, params }: ActionOf<'duplicate_ad_with_creative'>,
  earlier: PlanRow[],
): Promise<CreativeRow> {
  const copier = await Copier.open(deps, account);
  const asset = await copier.findAsset(params.asset_id, 'Use an asset_id from get-creative-library.');
  const source = await copier.copying.readAd(target.id);
  if (!source)
    throw new Refusal('entity_not_found', `"${account.name}" has no ad ${target.id}. Ask the person for the ad's id.`);
  const { adGroupId, place } = source;
  const obstacle = source.status === 'deleted' ? 'it is deleted' : place.obstacle;
  if (obstacle) throw notCopyable(obstacle);

  const [{ set, carried, notes }, room] = await together(
    copier.revise(source, { asset }),
    present(copier.client.launching, 'launching').roomIn([adGroupId]),
  );
  if (earlier.filter(({ entity }) => entity.parentIds.includes(adGroupId)).length >= (room.get(adGroupId) ?? Infinity))
    throw new Refusal(
      'ad_set_full',
      `The ad set of "${source.name}" can take no more ads. Archive one in Ads Manager first.`,
      true,
    );
  const name = suffixed(source.name, ` ${params.name_suffix || '- Copy'}`);
  const conversionDomain = conversionDomainOf({
    kept: source.set.conversionDomain,
    pixelId: place.pixelId,
    finalUrl: set.finalUrl,
  });
  const creativeStep = `${rowId}-creative`;
  const swap = `"${name}" copies the ad "${source.name}" (${target.id}), with the ${asset.kind} ${asset.name ? `"${asset.name}"` : asset.id}.`;
  return {
    row: newRow(rowId, account, { type: 'ad', id: null, name, parentIds: [place.campaignId, adGroupId] }, [
      { id: creativeStep, op: 'create', type: 'creative', set, carried, from: {} },
      {
        id: `${rowId}-ad`,
        op: 'create',
        type: 'ad',
        set: defined({ name, status: 'paused', adGroupId, conversionDomain }),
        carried: source.carried,
        from: { creativeId: creativeStep },
      },
    ]),
    target: { id: target.id, name: source.name },
    notes: [[swap, ...source.notes, ...notes].join(' ')],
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
