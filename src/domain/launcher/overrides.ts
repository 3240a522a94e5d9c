import { z } from 'zod';
import { link, MOST_TEXTS } from '../campaigns/description.js';
import { text } from '../inputs.js';
import type { Reason } from '../refusal.js';
import { clipped } from '../text.js';

const texts = z.array(text(5000)).max(MOST_TEXTS, `Give at most ${MOST_TEXTS}`);

const hasNoLogin = (address: string) => !URL.parse(address)?.username && !URL.parse(address)?.password;

const contract = z.strictObject({
  v: z.literal(1, 'Must be 1'),
  primary_texts: texts.nullish(),
  headlines: texts.nullish(),
  descriptions: texts.nullish(),
  website_url: link.refine(hasNoLogin, 'Remove the user name and password').nullish(),
  display_link: text(255).nullish(),
});

/** In a campaign description's words. What is absent comes from the source ad. */
export interface Overrides {
  primaryTexts?: string[];
  headlines?: string[];
  descriptions?: string[];
  link?: string;
  displayLink?: string;
}

export function readOverrides(given: unknown): Overrides | Reason {
  const { data, error } = contract.safeParse(given ?? { v: 1 });
  if (error) {
    const code = error.issues.every((issue) => issue.code === 'too_big')
      ? 'overrides_limit_exceeded'
      : 'overrides_invalid';
    const faults = error.issues
      .slice(0, 2)
      .map(({ path, message }) => `${['overrides', ...path].join('.')}: ${clipped(message, 120)}.`);
    return { code, message: faults.join(' ') };
  }
  const all = {
    primaryTexts: data.primary_texts,
    headlines: data.headlines,
    descriptions: data.descriptions,
    link: data.website_url,
    displayLink: data.display_link,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value?.length));
}
