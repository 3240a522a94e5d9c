import type { Asset, AssetKind, AssetRef } from '../domain/creatives/asset.js';

/** An account's images and videos, read at the time of asking. */
export interface CreativeLibrary {
  list(
    kind: AssetKind,
    page: { cursor: string | null; pageSize: number },
  ): Promise<{ items: Asset[]; next: string | null }>;
  /** Null unless this account holds it. */
  find(ref: AssetRef): Promise<Asset | null>;
  /** Every ad that the platform still lists, with what its creative shows now. */
  listUses(): Promise<AssetUse[]>;
}

export interface AssetUse {
  adId: string;
  name: string;
  effectiveStatus: string;
  assets: AssetRef[];
}
