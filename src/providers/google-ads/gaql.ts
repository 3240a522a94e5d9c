import { z } from 'zod';
import type { Period } from '../../domain/days.js';

export interface Query<T> {
  from: string;
  row: z.ZodType<T>;
  /** By default every field of `row`, so that nothing is read without having been asked for. */
  select?: string[];
  /** All must hold. */
  where?: (string | false | null | undefined)[];
  orderBy?: string;
  limit?: number;
}

export const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Of a field or an enum's value, however it is spelt. */
export const inWords = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[_.]/g, ' ').toLowerCase();

/** A list, or anything behind a pipe, is selected whole. */
function pathsOf(shape: z.core.$ZodType, path: string[] = []): string[] {
  if (shape instanceof z.ZodPrefault || shape instanceof z.ZodOptional) return pathsOf(shape.unwrap(), path);
  if (!(shape instanceof z.ZodObject)) return [path.join('.')];
  return Object.entries(shape.shape).flatMap(([name, inner]) => pathsOf(inner, [...path, snakeCase(name)]));
}

export function toGaql({ from, row, select = pathsOf(row), where = [], orderBy, limit }: Query<unknown>): string {
  const conditions = where.filter(Boolean).join(' AND ');
  const clauses = [conditions && `WHERE ${conditions}`, orderBy && `ORDER BY ${orderBy}`, limit && `LIMIT ${limit}`];
  return [`SELECT ${select.join(', ')} FROM ${from}`, ...clauses.filter(Boolean)].join(' ');
}

/** GAQL has no parameters, so every text goes through here. */
export const quote = (text: string): string => `'${text.replace(/\s/g, ' ').replace(/['\\]/g, '\\$&')}'`;

export const textIn = (field: string, texts: string[]): string => `${field} IN (${texts.map(quote)})`;

export const contains = (field: string, text: string): string =>
  `${field} LIKE ${quote(`%${text.replace(/[[\]%_]/g, '[$&]')}%`)}`;

/** Google takes at most 20,000 values in one list. */
export const VALUES_IN_A_QUERY = 10_000;

/** What does not fit Google's 64 bits is nobody's id, and would fail the whole query. Nothing has the id 0. */
export const idIn = (field: string, ids: string[]): string =>
  `${field} IN (${ids.filter((id) => /^[1-9]\d{0,17}$/.test(id)).join(', ') || 0})`;

export const during = ({ from, to }: Period): string => `segments.date BETWEEN ${quote(from)} AND ${quote(to)}`;

/** The last id in a resource name, such as the ad's in `customers/1/adGroupAds/2~3`. */
export const idOf = (resourceName: string | undefined): string | undefined => /\d+$/.exec(resourceName ?? '')?.[0];

export const resourceNameOf = (customerId: string, collection: string, id: string): string =>
  `customers/${customerId}/${collection}/${id}`;
