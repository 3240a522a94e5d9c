import { Refusal } from '../../domain/refusal.js';
import type { Access } from '../platform.js';
import type { SourceTransport } from '../record-source.js';

const SHOP =
  /^(?:https?:\/\/)?(?:admin\.shopify\.com\/store\/([a-z0-9][a-z0-9-]{0,62})(?:\/\S*)?|([a-z0-9][a-z0-9-]{0,62})(?:\.myshopify\.com(?:\/\S*)?)?)$/;

/** Only the store's handle is kept, so that its secret can never be sent to a host outside myshopify.com. */
export function parseSecret(pasted: string): Access['secret'] {
  const [address = '', ...words] = pasted.trim().split(/\s+/);
  const [, inAdmin, shop = inAdmin] = SHOP.exec(address.toLowerCase()) ?? [];
  if (!shop)
    throw new Refusal(
      'invalid_token',
      'Store: give its myshopify.com address, such as example.myshopify.com, and not its own domain.',
    );
  const [secret, clientId] = words;
  if (secret && words.length <= 2 && words.every((word) => /^[\w-]{1,200}$/.test(word)))
    return clientId ? { shop, clientId, clientSecret: secret } : { shop, accessToken: secret };
  const form =
    'Give the store, the client secret and the client id, each on a line of its own. An access token needs no id.';
  throw new Refusal('invalid_token', `That is not a Shopify client secret or access token. ${form}`);
}

export function originOf({ standIn }: SourceTransport, { baseUrl, secret: { shop } }: Access): string {
  const simulator = baseUrl ?? standIn;
  return simulator ? `${simulator}/${shop}` : `https://${shop}.myshopify.com`;
}
