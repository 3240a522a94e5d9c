import type { AdText } from '../../../domain/campaigns/google-ads/parts.js';
import { amountOf, endOf, formatOf, STATUSES } from '../entities.js';
import { idOf, resourceNameOf } from '../gaql.js';
import { put, valueAt } from './message.js';

/** Between one of our values and Google's JSON. Neither way is given a value that is unset. */
export interface Codec {
  write(value: unknown, customerId: string): unknown;
  read(wire: unknown): unknown;
  /** Set if it writes a message, of which a mask must name the field. */
  leaf?: string;
  /** Set if it reads a message, of which a query must select the fields. */
  selects?: string[];
}

const codec = <Ours, Wire>(write: (value: Ours, customerId: string) => Wire, read: (wire: Wire) => unknown): Codec => ({
  write,
  read,
});

export const plain: Codec = { write: (value) => value, read: (wire) => wire };

export const lowerCase = codec(
  (name: string) => name.toUpperCase(),
  (name) => name.toLowerCase(),
);

export const adFormat = codec(String, formatOf);
export const amount = codec(String, amountOf);
export const pixels = codec(String, Number);

export const status = codec(
  (ours: string): string => (ours === 'active' ? 'ENABLED' : 'PAUSED'),
  (theirs) => STATUSES[theirs],
);

export const endTime = codec(String, endOf);

export const euDeclaration = codec(
  (contains: boolean) => `${contains ? 'CONTAINS' : 'DOES_NOT_CONTAIN'}_EU_POLITICAL_ADVERTISING`,
  (declared) => (declared.endsWith('_ADVERTISING') ? declared.startsWith('CONTAINS') : null),
);

export const reference = (collection: string): Codec =>
  codec((id: string, customerId) => resourceNameOf(customerId, collection, id), idOf);

export const constant = (collection: string): Codec => codec((id: string) => `${collection}/${id}`, idOf);

export const assets = codec(
  (ids: string[], customerId) => ids.map((id) => ({ asset: resourceNameOf(customerId, 'assets', id) })),
  (links) => links.flatMap(({ asset }) => idOf(asset) ?? []),
);

interface TextAsset {
  text: string;
  pinnedField?: string;
}

const toAsset = ({ text, pin }: AdText): TextAsset => ({ text, ...(pin && { pinnedField: pin.toUpperCase() }) });

const toText = ({ text, pinnedField = 'UNSPECIFIED' }: TextAsset): AdText => ({
  text,
  ...(pinnedField !== 'UNSPECIFIED' && { pin: pinnedField.toLowerCase() }),
});

export const texts = codec(
  (all: AdText[]) => all.map(toAsset),
  (all) => all.map(toText),
);

const withText = (message: Codec): Codec => ({ ...message, leaf: 'text' });

export const onlyText = withText(
  codec(
    ([only]: AdText[]) => only && toAsset(only),
    (only) => only && [toText(only)],
  ),
);

export const wrappedText = withText(
  codec(
    (text: string) => ({ text }),
    ({ text }) => text,
  ),
);

export const urlParameters = codec(
  (all: string[]): { key: string; value?: string }[] =>
    all.map((one) => ({ key: one.replace(/=.*/s, ''), value: one.replace(/^[^=]*=/, '') })),
  (all) => all.map(({ key, value = '' }) => `${key}=${value}`),
);

interface Restriction {
  targetingDimension?: string;
  bidOnly?: boolean;
}

export const restrictions = codec(
  (all: string[]): Restriction[] =>
    all.map((one) => ({
      targetingDimension: one.replace(/ .*/, '').toUpperCase(),
      bidOnly: one.endsWith(' observed'),
    })),
  (all) =>
    all.map(
      ({ targetingDimension = '', bidOnly }) =>
        `${targetingDimension.toLowerCase()} ${bidOnly ? 'observed' : 'targeted'}`,
    ),
);

const NUMERIC = /Hour$|Degrees$|^radius$/;

/** A criterion as its type and the values of `selects`, none of which holds a space. */
export const detail = (type: string, selects: string[]): Codec => ({
  selects,
  read: (wire) => [type, ...selects.map((path) => valueAt(wire, path) ?? 0)].join(' '),
  write(value) {
    const [, ...settings] = String(value).split(' ');
    const message = {};
    for (const [index, path] of selects.entries())
      put(message, path, NUMERIC.test(path) ? Number(settings[index]) : settings[index]);
    return message;
  },
});
