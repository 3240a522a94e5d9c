/** Identity that turns up outside `user_data`, where nothing would hash it. It is taken out, and the event goes on. */

const REMOVED = '_removed_';

/** Also as an address encodes it, once or twice. A file such as logo@2x.png is not one. */
const EMAIL =
  /(?:[\p{L}\p{N}_.+'-]|%(?:25)?2B){1,64}(?:@|%(?:25)?40)(?!\dx\.)(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/giu;
const AT_SIGN = /@|%(?:25)?40/;

/** The name of a field or parameter, such as `ph`, `billing_phone` or `firstName`. */
const NAMES_IDENTITY =
  /^(em|ph|fn|ln)$|(e.?mail(.?address)?|(?<![a-z])(tele)?phone(.?number)?|(first|last|full|customer).?name|surname|date.?of.?birth|(billing|shipping|street).?address\d?)$/i;

const namesIdentity = (name: string) => NAMES_IDENTITY.test(name.replace(/([a-z])([A-Z][a-z])/g, '$1_$2'));
export const withoutEmails = (text: string) => (AT_SIGN.test(text) ? text.replace(EMAIL, REMOVED) : text);

export const holdsEmail = (text: string): boolean => withoutEmails(text) !== text;

/** The rest stays letter for letter, since custom conversions match on it. */
export const cleanAddress = (address: string): string =>
  withoutEmails(
    address
      .replace(/^(https?:\/\/)[^/?#]*@/i, '$1')
      .replace(/([?&#])([^?&#=]+)=[^&#]+/g, (whole, mark, name) =>
        namesIdentity(name) ? `${mark}${name}=${REMOVED}` : whole,
      ),
  );

export function cleanData(value: unknown): unknown {
  if (typeof value === 'string') return /^https?:\/\//i.test(value) ? cleanAddress(value) : withoutEmails(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(cleanData);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      withoutEmails(name),
      typeof item !== 'boolean' && namesIdentity(name) ? REMOVED : cleanData(item),
    ]),
  );
}

/** A platform's reason can quote an event back, and is kept for longer than the event's payload. */
export function withoutQuotesOf(payloads: string[], reason: string): string {
  const inTheClear = payloads.flatMap((payload) => {
    const { user_data: user, event_source_url: page, referrer_url: referrer } = JSON.parse(payload);
    return [page, referrer, ...Object.values(user)].flat();
  });
  return inTheClear
    .filter((value): value is string => typeof value === 'string' && value.length > 6)
    .reduce((text, value) => text.replaceAll(value, REMOVED), withoutEmails(reason));
}
