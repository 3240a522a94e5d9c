import { z } from 'zod';
import { visibleText } from '../../text.js';
import type { AdText, Values } from './parts.js';

// What building and editing take alike. Google's own limits are checked later, so that every fault comes at once.

export const words = z
  .string()
  .overwrite((text) => visibleText(text).replace(/\s+/g, ' ').trim())
  .refine((text) => text.length > 0 && text.length <= 255, 'give 1 to 255 characters');

export const webAddress = z
  .string()
  .refine(
    (text) => text.length <= 2048 && /^https?:\/\/[^\s\p{C}]+$/u.test(text) && URL.canParse(text),
    'give a whole address that starts with https://',
  );

export const sitelink = z.strictObject({
  text: words,
  url: webAddress,
  description1: words.optional(),
  description2: words.optional(),
});

export const snippet = z.strictObject({ header: words, values: z.array(words) });

export const sitelinkValues = ({ url, ...texts }: z.infer<typeof sitelink>): Values => ({
  role: 'sitelink',
  ...texts,
  finalUrls: [url],
});

export const snippetValues = ({ header, values }: z.infer<typeof snippet>): Values => ({
  role: 'structured_snippet',
  text: header,
  snippetValues: values,
});

/** `pins` gives the position, from 1, of each text that is pinned. */
export const adTexts = (
  texts: string[],
  kind: 'headline' | 'description',
  pins: Record<string, number> = {},
): AdText[] => texts.map((text) => ({ text, ...(Object.hasOwn(pins, text) && { pin: `${kind}_${pins[text]}` }) }));
