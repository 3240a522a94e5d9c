import { withoutEmails } from '../signals/stray-identity.js';
import { visibleText } from '../text.js';

const LONGEST_TEXT = 255;

/** Short ASCII without `@` or `%`, which is nearly every text and needs no work. */
const PLAIN = /^[ -$&-?A-~]{0,255}$/;

/** People type addresses into names, titles and campaign tags, so every text is cleaned, whatever it is meant to hold. */
export const storable = (text: string, longest = LONGEST_TEXT) =>
  PLAIN.test(text) ? text : visibleText(withoutEmails(visibleText(text)).slice(0, longest));
