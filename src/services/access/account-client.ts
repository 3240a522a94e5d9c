import { PLATFORM_NAMES, type Platform } from '../../domain/access/account.js';
import { present } from '../../domain/collections.js';
import { later, MINUTE, msUntil, SECOND } from '../../domain/time.js';
import { inWaves } from '../../domain/waves.js';
import type { Access, AccountClient, AdPlatform, Meter } from '../../providers/platform.js';
import { PlatformError } from '../../providers/platform-error.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { correctQuota, drawPoints, findQuota, type Quota } from '../../store/access/quotas.js';
import type { Deps } from '../deps.js';

/** How much of an account's quota each kind of work may use. The rest is kept for the kinds above it. */
const SHARES = { urgent: 1, change: 0.85, read: 0.75, sync: 0.5 };
export type Priority = keyof typeof SHARES;

/** Our own count, not the platform, has refused a call. */
export class QuotaSpent extends PlatformError {}

export const platformOf = (deps: Deps, platform: Platform): AdPlatform =>
  present(deps.platforms[platform], `adapter for ${platform}`);

/** Names the account as its platform knows it, across workspaces. A simulated one is nobody else's. */
export const platformKeyOf = (account: ConnectedAccount, name = account.externalId): string =>
  `${account.baseUrl ? account.workspaceId : ''}:${account.platform}:${name}`;

const quotaKeyOf = (deps: Deps, account: ConnectedAccount): string =>
  platformKeyOf(
    account,
    platformOf(deps, account.platform).limits.poolOf?.(accessOf(deps, account.connectionId, account)),
  );

export async function tierOf(deps: Deps, account: ConnectedAccount): Promise<string> {
  const quota = await findQuota(deps.db, quotaKeyOf(deps, account));
  return quota?.tier ?? platformOf(deps, account.platform).limits.lowestTier;
}

/** The most that work of this priority can draw in one window. */
export async function allowanceOf(deps: Deps, account: ConnectedAccount, priority: Priority): Promise<number> {
  const { points } = platformOf(deps, account.platform).limits;
  return Math.floor((points[await tierOf(deps, account)] ?? 0) * SHARES[priority]);
}

export const accessOf = (
  { keyring }: Deps,
  connectionId: string,
  { sealedSecret, baseUrl }: Pick<ConnectedAccount, 'sealedSecret' | 'baseUrl'>,
): Access => ({
  secret: JSON.parse(keyring.open(sealedSecret, connectionId)),
  baseUrl,
});

export const openAccount = (deps: Deps, account: ConnectedAccount, priority: Priority): AccountClient =>
  platformOf(deps, account.platform).open(
    accessOf(deps, account.connectionId, account),
    account,
    meterOf(deps, account, priority),
  );

function meterOf(deps: Deps, account: ConnectedAccount, priority: Priority): Meter {
  const { db, clock, log } = deps;
  const { points, lowestTier, windowMs, remedy = '' } = platformOf(deps, account.platform).limits;
  const key = quotaKeyOf(deps, account);
  const allowance = Object.fromEntries(
    Object.entries(points).map(([tier, most]) => [tier, Math.floor(most * SHARES[priority])]),
  );
  let known: Quota | undefined;

  async function take(cost: number): Promise<boolean> {
    const now = clock.now();
    known = await drawPoints(db, {
      key,
      points: cost,
      allowance,
      firstTier: lowestTier,
      now,
      windowEndsAt: later(now, windowMs),
    });
    return known !== undefined;
  }

  async function refusal(): Promise<QuotaSpent> {
    const now = clock.now();
    const quota = await findQuota(db, key);
    const until = quota?.blockedUntil && quota.blockedUntil > now ? quota.blockedUntil : (quota?.windowEndsAt ?? now);
    const retryAfterMs = Math.max(SECOND, msUntil(until, now));
    const wait = `There is room again in about ${Math.ceil(retryAfterMs / MINUTE)} min.`;
    const message =
      `"${account.name}" is at its ${PLATFORM_NAMES[account.platform]} rate limit. ${wait} ${remedy}`.trim();
    return new QuotaSpent('throttled', message, { retryAfterMs });
  }

  // Calls made together draw together. If there is no room for all of them, the first ones still get theirs.
  const drawInWave = inWaves<number, QuotaSpent | undefined>(
    () => account,
    async (costs) => {
      if (costs.length > 1 && (await take(costs.reduce((total, cost) => total + cost)))) return [];
      const answers: (QuotaSpent | undefined)[] = [];
      for (const cost of costs) answers.push((await take(cost)) ? undefined : await refusal());
      return answers;
    },
  );

  return {
    async draw(cost) {
      const refused = await drawInWave(cost);
      if (refused) throw refused;
    },

    async report({ tier = known?.tier ?? lowestTier, percentUsed = 0, reportingSpent, blockedForMs }) {
      const share = Math.max(percentUsed / 100, reportingSpent ? SHARES.sync : 0);
      const usedPoints = Math.round(share * (points[tier] ?? 0));
      if (!blockedForMs && tier === known?.tier && usedPoints <= known.usedPoints) return;
      // The other replies of a wave will mostly say the same.
      if (known) known = { ...known, tier, usedPoints: Math.max(usedPoints, known.usedPoints) };
      // The platform says when its block ends, and our count starts afresh with it.
      const until = blockedForMs ? later(clock.now(), blockedForMs) : undefined;
      // The reply in hand may be a receipt, which must not be lost for the sake of a counter.
      await correctQuota(db, key, { tier, usedPoints, blockedUntil: until, windowEndsAt: until }).catch((err) =>
        log.warn({ err }, 'quota not updated'),
      );
    },
  };
}
