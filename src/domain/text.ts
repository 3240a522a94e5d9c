// Joiners stay, because emoji and several scripts need them. Half of a surrogate pair cannot be stored in Postgres.
const HIDDEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu;

/** Removes the characters with which a text can hide or reorder what a reader sees. */
export const visibleText = (text: string): string => text.replace(HIDDEN, '');

/** Its start. A cut through an emoji would leave half a pair, which Postgres refuses in JSON. */
export const clipped = (text: string, most: number): string => text.slice(0, most).toWellFormed();

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

/** For a long list of names, written as prose is. */
export const words = (text: string): string[] => text.trim().split(/\s+/);

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);

/** The first of some sentences, and one that counts the rest. */
export const firstLines = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `And ${lines.length - most} more.`] : lines;

/** `a, b and 3 more`. */
export const abridged = (items: string[], most: number): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
