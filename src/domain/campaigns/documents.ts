import { z } from 'zod';
import { clipped } from '../text.js';
import type { Fault } from './launch.js';

/** Drafts and templates are stored as they are given, unfinished or not, and are checked when they are used. */

export const TEMPLATE_CHANNELS = ['Meta Ads', 'Google Ads'] as const;
export const TEMPLATE_VIEWS = ['campaigns', 'adsets', 'ads'] as const;

const MOST_DEPTH = 12;

const isWithinDepth = (value: unknown, depth: number): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (depth > 0 && Object.values(value).every((item) => isWithinDepth(item, depth - 1)));

const hasUnstorableText = (value: unknown): boolean =>
  typeof value === 'string'
    ? /[\0\p{Cs}]/u.test(value)
    : typeof value === 'object' &&
      Object.entries(value ?? {})
        .flat()
        .some(hasUnstorableText);

export const documentOf = (kilobytes: number) =>
  z
    .looseObject({})
    .refine((value) => isWithinDepth(value, MOST_DEPTH), { error: `Nest at most ${MOST_DEPTH} levels`, abort: true })
    .refine((value) => !hasUnstorableText(value), 'Remove the NUL or broken Unicode character')
    .refine((value) => Buffer.byteLength(JSON.stringify(value)) <= kilobytes * 1000, `Keep it under ${kilobytes} KB`);

export const shapeFaults = ({ issues }: z.ZodError, whole = 'source'): Fault[] =>
  issues.map(({ path, message }) => ({
    path: z.core.toDotPath(path) || whole,
    code: 'invalid_shape',
    message: `${clipped(message, 300)}.`,
  }));
