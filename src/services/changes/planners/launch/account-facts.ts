import type { CampaignDescription } from '../../../../domain/campaigns/description.js';
import type { EntityLevel } from '../../../../domain/campaigns/entity.js';
import { specsIn } from '../../../../domain/campaigns/planning/build.js';
import type { AccountFacts } from '../../../../domain/campaigns/planning/site.js';
import { present, unique } from '../../../../domain/collections.js';
import { ASSET_ID, assetIdOf, assetRefOf } from '../../../../domain/creatives/asset.js';
import type { MediaFile, MediaSource } from '../../../../domain/creatives/media.js';
import type { Day } from '../../../../domain/days.js';
import { together } from '../../../../domain/promises.js';
import type { AccountClient } from '../../../../providers/platform.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { holdStagedMedia } from '../../../../store/changes/media.js';
import { findDriveFiles } from '../../../../store/drive/assets.js';
import type { Deps } from '../../../deps.js';
import { readLive } from '../live-entities.js';

const refsOf = <Spec>(type: EntityLevel, specs: Spec[], idOf: (spec: Spec) => string | undefined) =>
  unique(specs.flatMap((spec) => idOf(spec) ?? [])).map((id) => ({ type, id }));

const copiedId = ({ copyOf, source }: { copyOf?: string; source?: object }) => (source ? undefined : copyOf);

function byRef<T>(refs: { type: string; id: string }[], found: (T | null)[]): Map<string, T> {
  return new Map(refs.flatMap(({ type, id }, index) => (found[index] ? [[`${type}:${id}`, found[index]]] : [])));
}

async function stagedFile(deps: Deps, account: ConnectedAccount, id: string): Promise<MediaFile[]> {
  const staged = await holdStagedMedia(deps.db, account.id, id, deps.clock.now());
  if (!staged) return [];
  const { sha256: contentSha256, mimeType, sizeBytes } = staged;
  const name = `${contentSha256.slice(0, 12)}.${mimeType === 'image/png' ? 'png' : 'jpg'}`;
  return [{ from: 'staged', id, kind: 'image', name, contentSha256, mimeType, sizeBytes, width: null, height: null }];
}

async function findMedia(deps: Deps, account: ConnectedAccount, client: AccountClient, ids: string[]) {
  const after = (prefix: string) => ids.filter((id) => id.startsWith(prefix)).map((id) => id.slice(prefix.length));
  const [staged, onDrive, assets] = await together(
    Promise.all(after('staged:').map((id) => stagedFile(deps, account, id))),
    findDriveFiles(deps.db, account.workspaceId, after('drive:')),
    present(client.library, 'creative library').find(ids.filter((id) => ASSET_ID.test(id)).map(assetRefOf)),
  );
  return new Map<string, MediaSource>([
    ...[...staged.flat(), ...onDrive].map((file) => [`${file.from}:${file.id}`, file] as const),
    ...assets.map((asset) => [assetIdOf(asset), { ...asset, from: 'account' }] as const),
  ]);
}

/** Reads, side by side, only what the description refers to: Meta's lowest tier allows few reads. */
export async function readAccountFacts(
  deps: Deps,
  account: ConnectedAccount,
  client: AccountClient,
  description: CampaignDescription,
  day: Day,
): Promise<AccountFacts> {
  const now = deps.clock.now();
  const launching = present(client.launching, 'launching');
  const { campaigns } = description;
  const { adSets, ads } = specsIn(description);
  const existingAdSets = refsOf('ad_group', adSets, ({ id }) => id);
  const parents = [...refsOf('campaign', campaigns, ({ id }) => id), ...existingAdSets];
  const copied = [
    ...refsOf('campaign', campaigns, copiedId),
    ...refsOf('ad_group', adSets, copiedId),
    ...refsOf('ad', ads, copiedId),
  ];
  const mediaIds = ads.flatMap(({ media = [], cards = [] }) => [
    ...media.map((one) => (typeof one === 'string' ? one : one.id)),
    ...cards.map((card) => card.media),
  ]);
  const targetings = adSets.map(({ targeting }) => targeting ?? {});

  const [existing, sources, room, media, pages, pixels, audiences, languages] = await together(
    readLive(client, parents),
    Promise.all(copied.map((ref) => present(client.copying, 'copying').readSource(ref, now))),
    launching.roomIn(existingAdSets.map(({ id }) => id)),
    findMedia(deps, account, client, unique(mediaIds)),
    ads.some((ad) => ad.pageId || ad.postId || !(ad.source ?? ad.copyOf)) ? client.listAssets('page') : [],
    adSets.some((adSet) => adSet.pixelId || !(adSet.id ?? adSet.source ?? adSet.copyOf))
      ? client.listAssets('pixel')
      : [],
    targetings.some((one) => one.audiences?.length || one.excludedAudiences?.length)
      ? client.findTargeting('custom-audience', undefined)
      : [],
    targetings.some((one) => one.languages?.some((language) => /\D/.test(language)))
      ? client.findTargeting('language', undefined)
      : [],
  );
  return {
    account,
    now,
    day,
    room,
    media,
    pages,
    pixels,
    audiences,
    languages,
    existing: byRef(parents, existing),
    sources: byRef(copied, sources),
    settingsLost: launching.settingsLost,
  };
}
