export const unique = <T>(items: T[]): T[] => [...new Set(items)];

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const indexBy = <T, K>(items: T[], keyOf: (item: T) => K): Map<K, T> =>
  new Map(items.map((item) => [keyOf(item), item]));

/** Makes each value once, for what is dear to make and has few keys, such as a formatter. */
export function memoised<T>(make: (key: string) => T): (key: string) => T {
  const made = new Map<string, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as T;
  };
}

/** In order, and of at most `size` each. */
export const chunksOf = <T>(items: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

export const sumOf = <T>(items: readonly T[], countOf: (item: T) => number): number =>
  items.reduce((total, item) => total + countOf(item), 0);

export const unlessEmpty = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

const entriesWhere = <T extends object>(record: T, keeps: (name: string, value: unknown) => boolean) =>
  Object.fromEntries(Object.entries(record).filter(([name, value]) => keeps(name, value))) as Partial<T>;

/** A name that `record` lacks stays out. */
export const pick = <T extends object>(record: T, names: readonly (keyof T)[]): Partial<T> =>
  entriesWhere(record, (name) => names.includes(name as keyof T));

export const omit = <T extends object>(record: T, names: readonly (keyof T)[]): Partial<T> =>
  entriesWhere(record, (name) => !names.includes(name as keyof T));

/** Fit to be spread over other values, which an undefined one would hide. */
export const defined = <T extends object>(record: T): T => entriesWhere(record, (_, value) => value !== undefined) as T;

/** Trying again cannot help. After a restore, this is what ends the workflows of forgotten records. */
class MissingError extends Error {}

/** For a value that the code has already made sure of. */
export function present<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new MissingError(`Missing ${what}`);
  return value;
}
