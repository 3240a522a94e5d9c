import { present } from '../../../domain/collections.js';
import { ENUMS } from './enums.js';
import { RESOURCE_FIELDS, type ResourceType, UNFILTERABLE, UNSORTABLE } from './fields.js';

/** A message as the API writes it: camelCase keys, and int64 as strings. What the sandbox notes for itself is under `own`. */
export type Data = Record<string, unknown>;

export interface Field {
  /** As GAQL spells it, with its owner. */
  name: string;
  /** A resource, `metrics` or `segments`. */
  owner: string;
  /** The JSON keys that lead to it from its owner. */
  keys: string[];
  /** A scalar type, `date`, `message`, or the name of an enum. */
  type: string;
  isList: boolean;
  isFixed: boolean;
}

const MOST_REMEMBERED = 5000;

/** A large mutate spells the same few names a hundred thousand times. */
function remembering(spell: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    return known.get(name) ?? (known.set(name, spell(name)).get(name) as string);
  };
}

export const camel = remembering((name) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()));
export const snake = remembering((name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
export const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);
export const isInt64 = (text: string): boolean =>
  /^-?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
export const isData = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseFields(owner: string, description: string): Field[] {
  return words(description).map((word) => {
    const [, mark, path = '', type = 'string', list] = present(/^(!?)([\w.]+)(?::(\w+))?(\[\])?$/.exec(word), word);
    return { name: `${owner}.${path}`, owner, keys: camel(path).split('.'), type, isList: !!list, isFixed: !!mark };
  });
}

export const isResourceType = (name: string): name is ResourceType => Object.hasOwn(RESOURCE_FIELDS, name);

const FIELDS_OF = new Map(
  Object.entries(RESOURCE_FIELDS).map(([type, fields]) => [type, parseFields(type, `!resource_name ${fields}`)]),
);

export const fieldsOf = (type: ResourceType): Field[] => FIELDS_OF.get(type) ?? [];

export const isFilterable = ({ name, type }: Field): boolean => type !== 'message' && !UNFILTERABLE.includes(name);

export const isSortable = (field: Field): boolean =>
  isFilterable(field) && !field.isList && !words(UNSORTABLE).some((end) => `.${field.name}`.endsWith(`.${end}`));

const VALUES = new Map(Object.entries(ENUMS).map(([type, values]) => [type, words(`UNSPECIFIED UNKNOWN ${values}`)]));

/** Undefined for a type that is no enum. */
export const enumValues = (type: string): string[] | undefined => VALUES.get(type);

/** What follows the collection in a resource name. */
export const idsIn = (resourceName: unknown): string => String(resourceName).replace(/.*\//, '');

export const listAt = <Item = Data>(data: Data | undefined, ...keys: string[]): Item[] =>
  (valueAt(data, keys) ?? []) as Item[];

export function valueAt(data: Data | undefined, keys: string[]): unknown {
  let value: unknown = data;
  for (const key of keys) value = (value as Data | undefined)?.[key];
  return value;
}

/** Undefined and an empty list clear the field, since the API writes neither. */
export function setValue(data: Data, keys: string[], value: unknown): void {
  const isSet = value !== undefined && !(Array.isArray(value) && value.length === 0);
  let message: Data | undefined = data;
  for (let depth = 0; message && depth < keys.length - 1; depth++) {
    const key = keys[depth] as string;
    if (isSet) message[key] ??= {};
    message = message[key] as Data | undefined;
  }
  if (message && isSet) message[keys.at(-1) as string] = value;
  else delete message?.[keys.at(-1) as string];
}
