import { hash, timingSafeEqual } from 'node:crypto';

/** JSON with sorted keys: the same text before and after a trip through `jsonb`. */
export const canonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_key, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

export const sha256 = (content: string | Uint8Array): string => hash('sha256', content);

/** For secrets and signatures: the time that it takes does not tell how much of a guess was right. */
export function isSameSecret(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export const digestOf = (value: unknown): string => sha256(canonicalJson(value));
