import { type Scope, TOKEN_TIERS, type TokenTier } from '../../domain/access/principal.js';
import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { clipped, visibleText } from '../../domain/text.js';
import { DAY, later } from '../../domain/time.js';
import type { Deps } from '../deps.js';
import { issueCredential, issueHook } from './credentials.js';

export const MOST_DAYS = 3650;

/** What a person asks for, on the pages or at the command line. */
export interface GrantRequest {
  workspaceId: string;
  userId: string;
  name: string;
  /** Without it, it never expires. */
  days?: number;
}

function holderOf({ workspaceId, userId, name: given }: GrantRequest) {
  const name = clipped(visibleText(given).trim(), 100);
  if (!name) throw new Refusal('invalid_name', 'name: say what it is for, such as "Laptop".');
  return { workspaceId, userId, name };
}

function expiryOf({ clock }: Deps, { days }: GrantRequest): Date | undefined {
  if (days === undefined) return undefined;
  if (days >= 1 && days <= MOST_DAYS) return later(clock.now(), days * DAY);
  throw new Refusal('invalid_expiry', `days: give 1 to ${MOST_DAYS}, or leave it out.`);
}

export const grantKey = (deps: Deps, request: GrantRequest, scopes: readonly Scope[]) =>
  issueCredential(deps, {
    ...holderOf(request),
    kind: 'workspace_key',
    scopes: unique(['read', ...scopes]),
    expiresAt: expiryOf(deps, request),
  });

export const grantAccountToken = (deps: Deps, request: GrantRequest, accountId: string, tier: TokenTier) =>
  issueCredential(deps, {
    ...holderOf(request),
    kind: 'account_token',
    accountId,
    tier,
    scopes: TOKEN_TIERS[tier],
    expiresAt: expiryOf(deps, request),
  });

export const grantHook = (deps: Deps, request: GrantRequest) => issueHook(deps, holderOf(request));
