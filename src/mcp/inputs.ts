import { z } from 'zod';
import { ENTITY_LEVELS } from '../domain/campaigns/entity.js';
import { text } from '../domain/inputs.js';
import { LANGUAGES } from '../domain/language.js';

export { amount, country, entityId, text } from '../domain/inputs.js';

/** Inputs that several tools share. */

export const accountId = z.string().min(1).max(64);
export const accountIds = z.array(z.string().min(1).max(64)).min(1).max(100);
export const entityType = z.enum(ENTITY_LEVELS).describe('A Meta ad set is an ad_group');
export const actionId = z.string().min(1).max(64).describe('The actionId of a proposal');
export const reason = text(4000).describe('Why, for the person who approves');
export const status = z.enum(['ACTIVE', 'PAUSED']);
export const day = z.iso
  .date('Write a real date as YYYY-MM-DD')
  .refine((date) => date.startsWith('2'), 'Give a year from 2000 to 2999');
export const offset = z.int().min(0).max(1_000_000).default(0);
export const after = z
  .string()
  // Not a pattern, which every listing would carry though a cursor is only ever handed back.
  .refine((cursor) => /^\d{1,9}$/.test(cursor), 'Pass the nextCursor of the previous page')
  .describe('nextCursor of the previous page');

export const language = z.enum(LANGUAGES);
export const responseMode = z.enum(['evidence', 'answer']).default('evidence').describe('answer leaves out the detail');

export const STATUS_OF = { ACTIVE: 'active', PAUSED: 'paused' } as const;
