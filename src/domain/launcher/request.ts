import type { MicrosText } from '../money.js';

export const LAUNCH_MODES = ['duplicate_adset', 'duplicate_adset_per_media', 'add_to_adset'] as const;
export type LaunchMode = (typeof LAUNCH_MODES)[number];

/** The ad set and the ad that an item is modelled on. */
export interface SourceIds {
  adSetId: string;
  adId: string;
}

/** Where something is in an imported file, and what only a file can say of an item. */
export interface SheetExtras {
  row?: number;
  adName?: string;
  adSetName?: string;
  dailyBudget?: MicrosText;
}

export interface RequestedItem extends SheetExtras {
  source: SourceIds;
  driveLink: string;
  /** Unchecked, since a fault in them rejects only this item. */
  overrides?: unknown;
}

/** What a batch is drafted from, whether it came as arguments or as a file. */
export interface DraftRequest {
  mode: LaunchMode;
  folderToAdSet: boolean;
  grouping: boolean;
  items: RequestedItem[];
}
