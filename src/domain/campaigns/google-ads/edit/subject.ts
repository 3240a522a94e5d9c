import type { AdAccount } from '../../../access/account.js';
import type { Changes, Fault } from '../../../changes/atomic.js';
import type { Names } from '../../../changes/atomic-preview.js';
import type { Day } from '../../../days.js';
import { capitalised } from '../../../text.js';
import { KINDS, type Part, type PartKind, type Values } from '../parts.js';
import type { EditRequest, SubjectKind } from './request.js';

/** One item of an edit, with what it changes as that is now. */
export interface Subject {
  request: EditRequest;
  path: string;
  kind: SubjectKind;
  part: Part;
  /** Its campaign's, or its own. A shared list has none. */
  campaign: Values;
  /** Such as `Ad group "Boots"`. */
  owner: string;
}

/** What the items of one edit share. */
export interface Edit {
  account: AdAccount;
  today: Day;
  changes: Changes;
  faults: Fault[];
  notes: string[];
  partsUnder(kind: PartKind, parentId: string): Part[];
  /** These two note a fault themselves, for a code that Google does not know. */
  placeId(given: string, path: string): string | undefined;
  languageId(given: string, path: string): string | undefined;
  listIds: Map<string, string>;
  names: Names;
}

export const titleOf = ({ id, values }: Part): string => values.name ?? values.headlines?.[0]?.text ?? id;

export const describePart = (part: Part): string => `${KINDS[part.kind].noun} "${titleOf(part)}"`;

export const ownerOf = (part: Part): string => capitalised(describePart(part));

export const sameText = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
