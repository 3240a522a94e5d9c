import { visibleText } from '../text.js';

/** Shows nothing, and keeps a service from reading what follows as a name. */
const BREAK = '\u200b';

/**
 * Chat and mail clients make a link of anything that looks like an address, even in plain text. So addresses are
 * written `https[:]//example[.]com`, which a person can still read.
 */
export const inert = (text: string): string =>
  visibleText(text)
    .replace(/:(?=[\u200c\u200d]*[/\\][\u200c\u200d]*[/\\])/g, '[:]')
    .replace(/(?<=\b(?:mailto|tel|sms|slack|discord|data|javascript)):(?=\S)/gi, '[:]')
    .replace(/(?<=[^\s.])(\.(?=[\u200c\u200d]*\p{L}[\u200c\u200d]*[\p{L}\p{M}])|[。．｡](?=[a-z]{2}))/giu, '[.]')
    .replace(/\b(\d{1,3}\.\d{1,3}\.\d{1,3})\.(?=\d)/g, '$1[.]')
    .replace(/[@#](?=\S)/g, `$&${BREAK}`);

/** So that a name cannot start a line of its own, and pass for ours. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Cuts `text` so that it is at most `most` long once it is escaped, and never inside a character or an escape. */
export function fitted(text: string, most: number, escaped: (text: string) => string = (same) => same): string {
  const whole = escaped(text);
  if (whole.length <= most) return whole;
  let kept = '';
  for (const character of text) {
    const next = escaped(character);
    if (kept.length + next.length >= most) break;
    kept += next;
  }
  return `${kept}…`;
}
