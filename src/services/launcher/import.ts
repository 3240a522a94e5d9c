import type { Principal } from '../../domain/access/principal.js';
import { sha256 } from '../../domain/digest.js';
import type { Provenance } from '../../domain/launcher/batch.js';
import { mayBeRounded, RETYPE_ID } from '../../domain/launcher/cells.js';
import type { DraftRequest } from '../../domain/launcher/request.js';
import { readSheet, type SheetOptions } from '../../domain/launcher/sheet.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { listEntities } from '../../store/campaigns/entities.js';
import type { Deps } from '../deps.js';
import { type Drafted, draftBatch } from './draft.js';
import { readFile } from './sheets/read-file.js';

export interface Upload
  extends Omit<SheetOptions, 'currency' | 'doubtId'>,
    Pick<DraftRequest, 'folderToAdSet' | 'grouping'> {
  bytes: Buffer;
  filename: string | undefined;
  via: Provenance['via'];
}

/** Drafts a batch from a sheet. The file is not kept. */
export async function importFile(
  deps: Deps,
  principal: Principal,
  account: ConnectedAccount,
  upload: Upload,
): Promise<Drafted> {
  const { bytes, filename = null, via, folderToAdSet, grouping, ...given } = upload;
  const { format, grids } = await readFile(bytes);
  const options = { ...given, currency: account.currency };
  const { mode, items, ...sheet } = readSheet(grids, options);

  // A CSV does not say that a cell was a number, so an id that ends in zeros stands only if the account has it.
  const suspects = new Set(items.flatMap(({ source }) => [source.adSetId, source.adId]).filter(mayBeRounded));
  if (suspects.size > 0) {
    for (const { id } of await listEntities(deps.db, { accountIds: [account.id], ids: [...suspects] }))
      suspects.delete(id);
    const doubtId = (id: string) =>
      suspects.has(id)
        ? `${id} ends in zeros and is not in this ad account, so a spreadsheet has rounded it. ${RETYPE_ID}`
        : undefined;
    if (suspects.size > 0) readSheet(grids, { ...options, doubtId });
  }

  return draftBatch(
    deps,
    account,
    { mode, folderToAdSet, grouping, items },
    {
      via,
      filename,
      format,
      content_sha256: sha256(bytes),
      size_bytes: bytes.length,
      sheet: sheet.name,
      header_row: sheet.headerRow,
      row_count: items.length,
      ignored_columns: sheet.ignoredColumns,
      imported_by: principal.clientName,
      imported_at: deps.clock.now().toISOString(),
    },
  );
}
