import { randomBytes } from 'node:crypto';
import type { MicrosText } from '../money.js';
import type { Reason } from '../refusal.js';
import type { Overrides } from './overrides.js';
import type { DraftRequest, SourceIds } from './request.js';

export interface Limits {
  items: number;
  media: number;
  itemsPerSubBatch: number;
  itemsPerAdSet: number;
}

/** By the account's tier of access to Meta's API. At the limited one, a full batch takes about two hours to send. */
export const LIMITS = {
  full: { items: 500, media: 1500, itemsPerSubBatch: 250, itemsPerAdSet: 50 },
  limited: { items: 100, media: 300, itemsPerSubBatch: 50, itemsPerAdSet: 50 },
} satisfies Record<string, Limits>;
export type Tier = keyof typeof LIMITS;

/** So that two of them, joined, fit in a name on Meta. */
export const LONGEST_NAME = 190;

/** Where an item came from: its index in the request, and its row if that was a sheet. */
export interface Origin {
  index: number;
  row?: number;
}

/** One ad. */
export interface Item extends Origin {
  /** From 1, in the order given. */
  position: number;
  /** Others that asked for the same ad. */
  merged: Origin[];
  /** From its files. `adName` replaces it, and may hold placeholders. */
  name: string;
  adName?: string;
  source: SourceIds;
  media: { id: string; name: string; ratio: string | null }[];
  overrides: Overrides;
  /** Null where it joins its source ad set. */
  partition: number | null;
  subBatch: number;
  /** One for each file. Items of any two batches that share one are the same ad. */
  marks: string[];
}

/** One new ad set. */
export interface Partition {
  number: number;
  sourceAdSetId: string;
  /** Follows the source's name, unless `isNamed`. */
  label: string;
  /** From 1, among those of the same label. */
  part: number;
  isNamed: boolean;
  dailyBudget?: MicrosText;
  subBatch: number;
}

export interface Rejection extends Origin, Reason {}

export interface Draft extends Omit<DraftRequest, 'items'> {
  tier: Tier;
  limits: Limits;
  items: Item[];
  partitions: Partition[];
  rejected: Rejection[];
}

export interface Provenance {
  via: 'http' | 'mcp';
  filename: string | null;
  format: 'csv' | 'xlsx';
  content_sha256: string;
  size_bytes: number;
  sheet: string | null;
  header_row: number;
  row_count: number;
  ignored_columns: string[];
  imported_by: string;
  imported_at: string;
}

export interface Failure extends Reason {
  stage: 'gate' | 'planning' | 'policy' | 'approval' | 'execution';
}

/** A row of the attempt's plan, or what stood there already. */
export type Placement = { rowId: string } | { existingId: string };

/** What an attempt made of each item, by position, and of each partition, by number. */
export interface Outcome {
  items: Record<number, (Placement & { marks: string[]; partition: number | null }) | { failure: Failure }>;
  partitions: Record<number, Placement>;
}

const CROCKFORD = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

export const BATCH_ID = /^[0-7][\dA-HJKMNP-TV-Z]{25}$/;

/** A ULID: 48 bits of time, and 80 at random. */
export function newBatchId(now: Date): string {
  const bits = (BigInt(now.getTime()) << 80n) | BigInt(`0x${randomBytes(10).toString('hex')}`);
  return [...bits.toString(32).padStart(26, '0')].map((digit) => CROCKFORD[Number.parseInt(digit, 32)]).join('');
}
