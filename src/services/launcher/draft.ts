import { requirePlatform } from '../../domain/access/require-platform.js';
import { newBatchId, type Provenance } from '../../domain/launcher/batch.js';
import { composeDraft, digestOfDraft } from '../../domain/launcher/draft.js';
import type { DraftRequest } from '../../domain/launcher/request.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { saveBatch } from '../../store/launcher/batches.js';
import { tierOf } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { resolverFor } from './resolve.js';
import { type BatchView, viewBatch } from './view.js';

export interface Drafted {
  view: BatchView;
  /** The account had this very batch already. */
  duplicate: boolean;
}

/** Stores a draft, and neither reads from Meta nor judges the gate. */
export async function draftBatch(
  deps: Deps,
  account: ConnectedAccount,
  request: DraftRequest,
  provenance?: Provenance,
): Promise<Drafted> {
  requirePlatform(account, 'meta');
  const { workspaceId } = account;
  const [resolve, tier] = await Promise.all([resolverFor(deps, workspaceId, request), tierOf(deps, account)]);
  const draft = composeDraft(request, resolve, tier === 'full' ? 'full' : 'limited');
  const createdAt = deps.clock.now();
  const id = newBatchId(createdAt);
  const batch = await saveBatch(deps.db, {
    id,
    workspaceId,
    accountId: account.id,
    createdAt,
    digest: digestOfDraft(draft, Boolean(provenance)),
    draft: JSON.stringify(draft),
    provenance: provenance ? JSON.stringify(provenance) : null,
  });
  return { view: await viewBatch(deps, batch), duplicate: batch.id !== id };
}
