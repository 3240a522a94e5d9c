import type { Fields } from '../domain/campaigns/fields.js';
import type { Post } from '../domain/campaigns/post.js';
import type { Creation } from './platform.js';

/** What planning a launch asks of a platform. None of it writes. */
export interface Launching {
  /** How many more ads each of the account's ad sets can take. */
  roomIn(adSetIds: string[]): Promise<Map<string, number>>;
  /** The post that an ad shows, with its likes and comments. Null unless the account holds such an ad. */
  postOf(adId: string): Promise<string | null>;
  /** By id. One that the platform will not show is left out. */
  readPosts(postIds: string[]): Promise<Record<string, Post>>;
  /** Throws what the platform would answer to this creation, without creating it. */
  validate(creation: Omit<Creation, 'marker'>): Promise<void>;
  /** The settings of a source's creative that an ad with these fields cannot keep. */
  settingsLost(fields: Fields, carried: Record<string, unknown>): string[];
}
