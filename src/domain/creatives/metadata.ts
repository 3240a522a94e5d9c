import { unique } from '../collections.js';

const METADATA_KEYS = ['angle', 'offer', 'product', 'persona', 'creator'] as const;
type Key = (typeof METADATA_KEYS)[number];

const MOST_VALUES = 5;
const TOKEN = new RegExp(
  `(?<![\\p{L}\\d])(${METADATA_KEYS.join('|')}):([^\\s|,;:()[\\]]{1,60}?)(?=$|[\\s|,;()[\\]]|[_/-]+\\p{L}+:)`,
  'giu',
);

/** Reads `key:value` tokens from the names of ads, since neither platform has fields for these. */
export function metadataOf(names: string[]) {
  const tokens = names.flatMap((name) => [...name.toLowerCase().matchAll(TOKEN)]);
  const metadata: Partial<Record<Key, string[]>> = {};
  for (const key of METADATA_KEYS) {
    const values = unique(tokens.flatMap(([, found, value = '']) => (found === key ? value : [])));
    if (values.length > 0) metadata[key] = values.sort().slice(0, MOST_VALUES);
  }
  return { metadata, missingMetadata: METADATA_KEYS.filter((key) => !metadata[key]) };
}
