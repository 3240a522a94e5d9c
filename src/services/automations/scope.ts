import { PLATFORM_NAMES } from '../../domain/access/account.js';
import type { Membership } from '../../domain/access/principal.js';
import { type AccountScope, type Definition, hasStep, invalidAt } from '../../domain/automations/definition.js';
import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { plural } from '../../domain/text.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';

/** What one evaluation may read. */
export interface Territory {
  workspaceId: string;
  /** The reader's, narrowed to the accounts that the definition names. */
  membership: Membership;
  /** Those that are enabled. */
  accounts: ConnectedAccount[];
  includingDisabled: ConnectedAccount[];
  gaps: string[];
}

export async function territoryOf(
  { db }: Deps,
  workspaceId: string,
  reader: Membership,
  { accountIds, platform }: AccountScope,
): Promise<Territory> {
  const reach = await Reach.of(db, workspaceId, reader);
  const named = reach.includingDisabled.filter(({ id }) => accountIds?.includes(id) ?? true);
  const includingDisabled = named.filter((account) => account.platform === (platform ?? account.platform));
  const accounts = includingDisabled.filter(({ enabled }) => enabled);
  const lost = accountIds ? accountIds.length - named.filter(({ enabled }) => enabled).length : 0;
  const gaps = [
    ...(lost > 0
      ? [
          `${plural(lost, 'account')} of this automation cannot be read: disabled, disconnected or beyond its author's access.`,
        ]
      : []),
    ...(accounts.length + lost === 0
      ? [`There is no ${platform ? PLATFORM_NAMES[platform] : 'ad'} account to read.`]
      : []),
  ];
  const membership = { role: reader.role, accountIds: accountIds ? named.map(({ id }) => id) : reader.accountIds };
  return { workspaceId, membership, accounts, includingDisabled, gaps };
}

/**
 * What someone must reach to be told all that a definition can read. The workspace's own id stands for what belongs to no
 * account, such as a store that is tied to no client: nobody who is limited to some accounts reaches that.
 */
export function audienceOf(territory: Territory, definition: Definition): string[] {
  const { workspaceId, membership, accounts, includingDisabled } = territory;
  const reads = (wanted: string) => definition.sources.some(({ type }) => type === wanted);
  const asksModel = hasStep(definition, 'model');
  if (reads('store') || (asksModel && !definition.platform)) return membership.accountIds ?? [workspaceId];
  return (asksModel || reads('pacing') ? includingDisabled : accounts).map(({ id }) => id);
}

/** The scope in our own ids. An editor who has only some accounts gets them named, so that it never grows to the others. */
export async function settleScope(
  { db }: Deps,
  workspaceId: string,
  editor: Membership,
  { accountIds, platform }: AccountScope,
  path: string,
): Promise<AccountScope> {
  const reach = await Reach.of(db, workspaceId, editor);
  if (!accountIds && editor.accountIds === null) return { platform };
  const own = reach.accounts
    .filter((account) => account.platform === (platform ?? account.platform))
    .map(({ id }) => id);
  const named = accountIds?.map((id, index) => {
    try {
      const account = reach.require(id, reach.includingDisabled);
      if (platform && account.platform !== platform)
        throw new Refusal('wrong_platform', `This is not a ${PLATFORM_NAMES[platform]} account.`);
      return account.id;
    } catch (error) {
      throw error instanceof Refusal
        ? new Refusal(error.code, `${path}.accountIds[${index}]: ${error.message}`)
        : error;
    }
  });
  if (!named && (own.length === 0 || own.length > 100))
    throw invalidAt(`${path}.accountIds`, 'Name from 1 to 100 accounts that you reach.');
  return { accountIds: unique(named ?? own), platform };
}
