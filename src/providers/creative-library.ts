import type { Asset, AssetKind, AssetRef } from '../domain/creatives/asset.js';

/** An account's images and videos, read at the time of asking. */
export interface CreativeLibrary {
  list(
    kind: AssetKind,
    page: { cursor: string | null; pageSize: number },
  ): Promise<{ items: Asset[]; next: string | null }>;
  /** Those that the account holds. */
  find(refs: AssetRef[]): Promise<Asset[]>;
  /** Short-lived public addresses of small pictures, by asset id. */
  thumbnailUrls(refs: AssetRef[]): Promise<Map<string, string>>;
  /** Every ad that the platform still lists, with what its creative shows now. */
  listUses(): Promise<AssetUse[]>;
}

export interface AssetUse {
  adId: string;
  name: string;
  effectiveStatus: string;
  assets: AssetRef[];
}
