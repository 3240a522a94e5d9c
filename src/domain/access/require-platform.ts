import { Refusal } from '../refusal.js';
import { type AdAccount, PLATFORM_NAMES, type Platform } from './account.js';

/** `instead` is a sentence that names the tool for the account's own platform. */
export function requirePlatform<Account extends AdAccount>(
  account: Account,
  platform: Platform,
  instead = '',
): Account {
  if (account.platform === platform) return account;
  throw new Refusal(
    'wrong_platform',
    `accountId: "${account.name}" is a ${PLATFORM_NAMES[account.platform]} account. Choose a ${PLATFORM_NAMES[platform]} one from accounts_list. ${instead}`.trim(),
  );
}
