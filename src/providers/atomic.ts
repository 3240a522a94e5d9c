import type { Fields } from '../domain/campaigns/fields.js';
import type { ListHolder, ParentField, Part, PartKind } from '../domain/campaigns/google-ads/parts.js';
import type { Change, Fault, Made } from '../domain/changes/atomic.js';
import type { Names } from '../domain/changes/atomic-preview.js';
import type { SendPermit } from './platform.js';

export type PartFilter = 'id' | ParentField | 'name' | 'youtubeId';

/** Many changes to one account as one request, which takes effect whole or not at all. */
export interface Atomic {
  /** One query. It leaves out what is removed. Whatever lies in a campaign can be asked for by `campaignId`. */
  list(kind: PartKind, by: PartFilter, among: string[]): Promise<Part[]>;
  /** The lists of each of these, as the mirror has them. One that is empty is null. */
  lists(kind: ListHolder, ids: string[]): Promise<Map<string, Fields>>;
  /** The names of audiences, for a preview. */
  names(name: 'userListId' | 'audienceId', ids: string[]): Promise<Names>;
  /** What sending them draws on the quota. */
  costOf(changes: Change[]): number;
  /** What the platform would refuse. It writes nothing. */
  validate(changes: Change[], marker: string): Promise<Fault[] | 'already_applied'>;
  /** The request leaves its marker in the account, and the platform refuses a second one with the same marker. */
  send(changes: Change[], marker: string, permit: SendPermit): Promise<{ made: Made; traceId: string | null }>;
  /** Reads can lag, so false is not proof. */
  wasApplied(marker: string): Promise<boolean>;
}
