import type { AdAccount } from '../../domain/access/account.js';
import { dayIn } from '../../domain/days.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { freshnessNotes, isOverdue } from '../reporting/account-report.js';

export const isFresh = ({ syncedAt, coveredTo }: ConnectedAccount, now: Date): boolean =>
  syncedAt !== null && coveredTo !== null && !isOverdue(syncedAt, now);

/** Its midnight has passed since its last sync, so what the mirror calls today is yesterday. */
export const isADayBehind = ({ coveredTo, timeZone }: AdAccount, now: Date): boolean =>
  coveredTo !== null && coveredTo < dayIn(timeZone, now);

export const endsADayEarly = (name: string): string =>
  `"${name}" has not been synced since its midnight, so its days end one day earlier.`;

/** The accounts whose mirror can be acted on, and a sentence for each of the others. */
export function freshAmong(accounts: ConnectedAccount[], now: Date) {
  const stale = accounts.filter((account) => !isFresh(account, now));
  return {
    accounts: accounts.filter((account) => !stale.includes(account)),
    gaps: stale.map((account) => `"${account.name}" was left out. ${freshnessNotes(account, now).join(' ')}`),
  };
}
