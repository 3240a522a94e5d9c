import { ASSET_KINDS, type Asset, type AssetKind } from '../../domain/creatives/asset.js';
import { Refusal } from '../../domain/refusal.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { openAccount } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { openLibrary } from './library.js';

/** Meta's preview addresses are long, and this many stay within a result's size. */
const PAGE_SIZE = 24;

/** Both kinds side by side. A cursor holds the platform's own for each kind that has more: `image=…&video=…`. */
export async function listMedia(
  deps: Deps,
  account: ConnectedAccount,
  only: AssetKind | undefined,
  after: string | undefined,
): Promise<{ items: Asset[]; next: string | null }> {
  const cursors = new URLSearchParams(after);
  const kinds = (only ? [only] : ASSET_KINDS).filter((kind) => !after || cursors.get(kind));
  if (kinds.length === 0)
    throw new Refusal('invalid_input', 'after: pass the nextCursor of the previous page, with the same kind.');
  const library =
    openAccount(deps, account, 'read').googleLibrary ?? (await openLibrary(deps, account, 'read')).library;
  const next = new URLSearchParams();
  const pages = await Promise.all(
    kinds.map(async (kind) => {
      const page = await library.list(kind, { cursor: cursors.get(kind), pageSize: PAGE_SIZE / kinds.length });
      if (page.next) next.set(kind, page.next);
      return page.items;
    }),
  );
  return { items: pages.flat(), next: String(next) || null };
}
