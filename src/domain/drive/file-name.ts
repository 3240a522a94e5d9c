import { type Ratio, ratioOf } from '../creatives/media.js';
import { clipped } from '../text.js';

/** A mark stands apart from what is around it: "history" holds no "story". */
const mark = (pattern: string, before = '\\p{L}\\p{N}') =>
  new RegExp(`(?<![${before}])(?:${pattern})(?![\\p{L}\\p{N}])`, 'giu');
const ratios = (between: string) =>
  ['1 1', '4 5', '9 16', '16 9', '1[.,_]?91 1'].map((ratio) => ratio.replace(' ', between)).join('|');

const EXPLICIT = mark(`(?:${ratios('(?: ?[x×] ?|:|by)')}|\\d{3,4} ?[x×] ?\\d{3,4})(?: ?px)?`, '\\p{N}');
const LOOSE = mark(ratios('[_-]'));
const WORDS: Record<string, Ratio[]> = {
  story: ['9:16'],
  stories: ['9:16'],
  reel: ['9:16'],
  reels: ['9:16'],
  vertical: ['9:16', '4:5'],
  portrait: ['4:5', '9:16'],
  feed: ['1:1', '4:5', '16:9'],
  square: ['1:1'],
  landscape: ['16:9'],
  horizontal: ['16:9'],
};
const WORD = mark(Object.keys(WORDS).join('|'));

export interface ReadName {
  /** Without any mark of a format. */
  stem: string;
  /** Without the clearest mark only, since "story" or "feed" can belong to the ad's own name. */
  longStem: string;
  /** The ratios that the clearest mark stands for. None if it has no mark. */
  claims: Ratio[];
}

function claimsOf(text: string): Ratio[] {
  const [width, height] = text.replace(/^1[.,_]?91(?=\D)/, '1.91').match(/\d+(\.\d+)?/g) ?? [];
  const ratio = ratioOf({ width: Number(width), height: Number(height) });
  return WORDS[text.toLowerCase()] ?? (ratio ? [ratio] : []);
}

/** Later ones first, so that "ad_1_1_1" ends in a ratio and does not begin with one. */
function lastLoose(name: string): RegExpExecArray | undefined {
  const sticky = new RegExp(LOOSE, 'iuy');
  for (let at = name.length - 3; at >= 0; at--) {
    sticky.lastIndex = at;
    const found = sticky.exec(name);
    // In "2027_9_16" it is a date.
    if (found && !/(^|\D)20\d\d[_-]$/.test(name.slice(0, at))) return found;
  }
  return undefined;
}

function without(name: string, marks: RegExpExecArray[]): string {
  const blanked = marks.reduce(
    (text, { index, 0: { length } }) => text.slice(0, index) + '\0'.repeat(length) + text.slice(index + length),
    name,
  );
  const parts = blanked.replace(/[([]\0+[)\]]/g, '\0').split('\0');
  return parts
    .map((part) => part.replace(/^[\s_.–-]+|[\s_.–-]+$/g, ''))
    .filter(Boolean)
    .join(' ');
}

/** Splits the name of a file, without its extension, or of a folder, into the ad that it names and the format that it claims. */
export function readName(written: string, real: Ratio | null): ReadName {
  const name = clipped(written.normalize('NFC'), 255);
  const explicit = [...name.matchAll(EXPLICIT)];
  const words = [...name.matchAll(WORD)].reverse();
  const loose = lastLoose(explicit.reduce((text, { 0: found }) => text.replace(found, ' '.repeat(found.length)), name));
  // Beside another mark, "1_1" may be the ad's number: it goes only if the pixels bear it out.
  const isRatio = loose && (explicit.length + words.length === 0 || claimsOf(loose[0]).some((one) => one === real));
  const marks = [...explicit, ...(isRatio ? [loose] : []), ...words];
  return {
    stem: without(name, marks),
    longStem: without(name, marks.slice(0, 1)),
    claims: claimsOf(marks[0]?.[0] ?? ''),
  };
}

/** Case and separators do not tell two names apart. */
export const comparable = (stem: string): string =>
  stem
    .toLowerCase()
    .replace(/[\s_.–-]+/g, ' ')
    .trim();
