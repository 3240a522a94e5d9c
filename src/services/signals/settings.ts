import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { visibleText } from '../../domain/text.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { openAccount } from '../access/account-client.js';
import type { Deps } from '../deps.js';

export interface SignalSettings {
  hostname: string;
  account: ConnectedAccount;
  /** May be left out when the account has only one. */
  datasetId?: string;
  origins?: string[];
  retentionDays?: number;
}

export async function chooseDataset(deps: Deps, account: ConnectedAccount, wanted: string | undefined) {
  if (account.platform !== 'meta')
    throw new Refusal('invalid_option', '--account: a Signal delivers to Meta. Name a Meta ad account.');
  const datasets = await openAccount(deps, account, 'read').listAssets('pixel');
  const [only, ...more] = datasets.filter(({ id }) => id === (wanted ?? id));
  if (only && more.length === 0)
    return { accountId: account.id, datasetId: only.id, datasetName: visibleText(only.name) };
  const names = datasets.map(({ id, name }) => `${id} (${visibleText(name)})`).join(', ');
  throw new Refusal(
    'invalid_option',
    `--dataset: ${names ? `name one of ${names}` : 'this ad account has none. Add one in Events Manager'}.`,
  );
}

export function parseHostname(text: string): string {
  const hostname = /^[^\s/:@?#\\]+$/.test(text) ? URL.parse(`https://${text}`)?.hostname : undefined;
  if (hostname && /^[a-z\d-]{1,63}(\.[a-z\d-]{1,63})*$/.test(hostname) && hostname.length <= 253) return hostname;
  throw new Refusal(
    'invalid_option',
    '--hostname: give a name alone, such as events.example.com, without scheme, port or path.',
  );
}

export const parseOrigins = (origins: string[]): string[] =>
  unique(
    origins.map((text) => {
      const url = URL.parse(text);
      if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !text.includes('*'))
        return url.origin;
      throw new Refusal(
        'invalid_option',
        '--origin: give each in full, such as https://shop.example.com, without path or wildcard.',
      );
    }),
  );
