import { uploadRow } from '../../domain/changes/new-row.js';
import type { Plan } from '../../domain/changes/plan.js';
import { isUnderWay } from '../../domain/changes/status.js';
import { ASSET_KINDS, type Asset, type AssetKind } from '../../domain/creatives/asset.js';
import { checkFilename, type ImageType, readImage } from '../../domain/creatives/image.js';
import { poll } from '../../domain/poll.js';
import { Refusal } from '../../domain/refusal.js';
import { SECOND } from '../../domain/time.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { findProposal } from '../../store/changes/proposals.js';
import { openAccount } from '../access/account-client.js';
import { type ProposalView, viewProposal } from '../changes/proposal-view.js';
import { stageImage } from '../changes/staging.js';
import type { Deps } from '../deps.js';
import { openLibrary } from './library.js';

export const DIRECT_UPLOAD = {
  field: 'base64',
  types: ['image/png', 'image/jpeg', 'image/gif'],
  mostBytes: 512_000,
} as const;

/** Meta's preview addresses are long, and this many stay within a result's size. */
const PAGE_SIZE = 24;
const PATIENCE_MS = 10 * SECOND;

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

export async function planDirectUpload(
  deps: Deps,
  account: ConnectedAccount,
  { fileName, mimeType, base64 }: { fileName: string; mimeType: ImageType; base64: string },
): Promise<Plan> {
  if (account.platform === 'meta') await openLibrary(deps, account, 'write');
  const image = readImage(base64, DIRECT_UPLOAD);
  if (image.mimeType !== mimeType)
    throw new Refusal('invalid_image', `mimeType: the bytes are ${image.mimeType}. Give that, or send the other file.`);
  checkFilename(fileName, mimeType, 'fileName');
  const staged = await stageImage(deps, account, image);
  const row = uploadRow('r1', account, fileName, { id: 'r1-image', type: 'image', contentSha256: staged.sha256 });
  return { version: 1, title: `Upload "${fileName}"`, rows: [row], notes: [] };
}

/** The proposal once it has ended, or has been told to wait, or as it stands after a few seconds. */
export const whenAtRest = (deps: Deps, first: ProposalView): Promise<ProposalView> =>
  poll(first, {
    patienceMs: PATIENCE_MS,
    isPending: ({ status, rows }) =>
      isUnderWay(status) && !rows.some(({ reasons }) => reasons.some(({ code }) => code === 'platform_throttled')),
    readAgain: async ({ proposal }) => viewProposal(deps, (await findProposal(deps.db, proposal.id)) ?? proposal),
  });
