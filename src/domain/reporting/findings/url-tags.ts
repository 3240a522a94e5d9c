import type { Fields } from '../../campaigns/fields.js';

/** Each parameter's name and its `name=value`, as written: decoding would spoil the platforms' macros. */
export function tagsIn(query: string | null | undefined): Map<string, string> {
  const pairs = query?.match(/[^?&#=]+=[^?&#]+/g) ?? [];
  return new Map(pairs.map((pair) => [pair.slice(0, pair.indexOf('=')), pair]));
}

/** What reaches the site, whether it is written in the link or added by the platform. */
export const tagsOf = ({ finalUrl, urlTags }: Fields): Map<string, string> =>
  tagsIn(`${finalUrl?.split('?')[1] ?? ''}&${urlTags ?? ''}`);

const UNTAGGED_HOSTS =
  /^https?:\/\/([\w-]+\.)*(fb\.me|m\.me|wa\.me|facebook\.com|instagram\.com|whatsapp\.com|apple\.com|play\.google\.com)(\/|$)/i;

/** Forms, chats and app stores are no place for tags. */
export const leadsToSite = ({ finalUrl }: Fields): boolean =>
  /^https?:/i.test(finalUrl ?? '') && !UNTAGGED_HOSTS.test(finalUrl ?? '');

/** The entity's own tags, with `names` taken from the template. Undefined unless the template has them all. */
export function retagged(urlTags: string | null | undefined, names: string[], template: string): string | undefined {
  const [own, standard] = [tagsIn(urlTags), tagsIn(template)];
  if (!names.every((name) => standard.has(name))) return undefined;
  return [...new Map([...own, ...[...standard].filter(([name]) => names.includes(name))]).values()].join('&');
}
