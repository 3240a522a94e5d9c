import { groupBy } from '../../collections.js';

const PLAIN = /^[a-z\d]+(?: [a-z\d]+)*$/;
const WORD = /[\p{L}\p{M}\p{N}&*_#$]+(?:'s\b|\++(?![\p{L}\p{N}]))?/gu;

/** The words that Google compares. Case, full stops and hyphens do not count; accents, `&` and the `++` of `c++` do. */
export const wordsOf = (text: string): string[] =>
  PLAIN.test(text) ? text.split(' ') : (text.normalize('NFC').toLowerCase().replaceAll('’', "'").match(WORD) ?? []);

/** Google overlooks a negative that comes later in a search than this. */
const WORDS_CONSIDERED = 16;

interface Negative {
  written: string;
  words: string[];
}

function blocks({ written, words }: Negative, search: string[]): boolean {
  const startsAt = (start: number) => words.every((word, index) => search[start + index] === word);
  if (written.startsWith('[')) return words.length === search.length && startsAt(0);
  if (written.startsWith('"')) return search.some((_, start) => startsAt(start));
  return words.every((word) => search.includes(word));
}

/** Gives those of its negatives that block a search of these words. */
export type Blocker = (search: string[]) => string[];

/**
 * Of negatives written `[exact]`, `"phrase"` or broad. Unlike a keyword, a negative takes no plurals or synonyms.
 * Google also blocks what it takes for a misspelling, and reports that under the right spelling.
 */
export function blockerOf(negatives: string[]): Blocker {
  const byFirstWord = groupBy(
    negatives.map((written) => ({ written, words: wordsOf(written) })),
    ({ words }) => words[0],
  );
  return (all) => {
    const search = all.length > WORDS_CONSIDERED ? all.slice(0, WORDS_CONSIDERED) : all;
    const found: string[] = [];
    for (const word of search)
      for (const negative of byFirstWord.get(word) ?? [])
        if (!found.includes(negative.written) && blocks(negative, search)) found.push(negative.written);
    return found;
  };
}
