import { randomInt } from 'node:crypto';
import type { SlackUser } from '../../domain/channels/channel.js';
import { Refusal } from '../../domain/refusal.js';
import { later, MINUTE } from '../../domain/time.js';
import {
  claimLinkCode,
  deleteLink,
  findLinkCode,
  type Member,
  saveLink,
  saveLinkCode,
} from '../../store/channels/slack.js';
import { inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';

export const CODE_MINUTES = 10;
/** Without the letters and digits that are taken for each other. */
const ALPHABET = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';

const hashOf = ({ keyring }: Deps, code: string) => keyring.sign('slack link', code.toUpperCase().replaceAll('-', ''));

/**
 * Linking begins and ends in the member's own session, with a code that they carry to Slack. So no link that someone
 * sends them can attach that someone's Slack user to them.
 */
export async function startLinking(deps: Deps, member: Member): Promise<string> {
  const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  const code = [group(), group(), group()].join('-');
  const expiresAt = later(deps.clock.now(), CODE_MINUTES * MINUTE);
  await saveLinkCode(deps.db, member, { codeHash: hashOf(deps, code), expiresAt });
  return code;
}

/** Returns the code's workspace, if the code is good. */
export const presentCode = (deps: Deps, code: string, user: SlackUser): Promise<string | undefined> =>
  claimLinkCode(deps.db, hashOf(deps, code), user, deps.clock.now());

/** `slackUserId` is the one that the member was shown. */
export const confirmLink = ({ db, clock }: Deps, { workspaceId, userId }: Member, slackUserId: string): Promise<void> =>
  inTransaction(db, async (transaction) => {
    const [member, now] = [{ workspaceId, userId }, clock.now()];
    const claim = (await findLinkCode(transaction, member, now))?.claim;
    if (claim?.slackUserId !== slackUserId)
      throw new Refusal(
        'conflict',
        'That code has expired, or has not been typed in Slack. Start again with a new one.',
      );
    await deleteLink(transaction, member);
    await saveLink(transaction, { ...member, ...claim, linkedAt: now });
  });
