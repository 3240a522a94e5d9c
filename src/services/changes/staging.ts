import type { AdAccount } from '../../domain/access/account.js';
import { sumOf } from '../../domain/collections.js';
import { type ImageType, MEGABYTE, type StagedImage } from '../../domain/creatives/image.js';
import { sha256 } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import { DAY, later, MINUTE } from '../../domain/time.js';
import { lockAccounts } from '../../store/access/accounts.js';
import { deleteUnneededMedia, insertStagedMedia, listStagedMedia } from '../../store/changes/media.js';
import { deleteUnneededFiles } from '../../store/changes/uploaded-files.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';

const MOST_BYTES_AN_ACCOUNT = 200 * MEGABYTE;
/** Long enough to prepare an expired proposal again the next morning. */
const KEEP_MS = DAY;
/** Longer than it can take for the proposal that wants an image to be stored. */
const HOLD_MS = 10 * MINUTE;

/** Keeps an image for an upload step. When the account's room runs out, what no open proposal needs goes early. */
export function stageImage(
  { db, clock }: Deps,
  account: AdAccount,
  image: { content: Buffer; mimeType: ImageType },
  room = MOST_BYTES_AN_ACCOUNT,
): Promise<StagedImage> {
  const media = {
    ...image,
    workspaceId: account.workspaceId,
    accountId: account.id,
    sha256: sha256(image.content),
    wantedAt: clock.now(),
  };
  async function fits(transaction: Db) {
    const others = (await listStagedMedia(transaction, [account.id])).filter((one) => one.sha256 !== media.sha256);
    return sumOf(others, ({ sizeBytes }) => sizeBytes) + image.content.length <= room;
  }
  return inTransaction(db, async (transaction) => {
    await lockAccounts(transaction, [account.id]);
    if (!(await fits(transaction))) await deleteUnneededMedia(transaction, later(media.wantedAt, -HOLD_MS), account.id);
    if (await fits(transaction)) return insertStagedMedia(transaction, media);
    const message = `This account's staged images may take up ${room / MEGABYTE} MB. Have the open uploads decided, and send it again in ${HOLD_MS / MINUTE} minutes.`;
    throw new Refusal('staging_full', message, true);
  });
}

/** A file that a person uploaded is never proposed again, so it goes as soon as nothing has to send it. */
export const tidyUploadedFiles = ({ db, clock }: Deps): Promise<void> =>
  deleteUnneededFiles(db, later(clock.now(), -HOLD_MS));

export async function tidyStaging(deps: Deps): Promise<void> {
  await deleteUnneededMedia(deps.db, later(deps.clock.now(), -KEEP_MS));
  await tidyUploadedFiles(deps);
}
