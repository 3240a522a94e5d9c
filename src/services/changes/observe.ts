import { coverageOf } from '../../domain/access/account.js';
import { ENTITY_LEVELS } from '../../domain/campaigns/entity.js';
import { isMeasurable } from '../../domain/changes/measurable.js';
import { groupBy, present } from '../../domain/collections.js';
import { addDays, dayIn, daysBefore, type Period } from '../../domain/days.js';
import { backOff, DAY, HOUR, later, MINUTE, msUntil } from '../../domain/time.js';
import { type ConnectedAccount, getAccounts } from '../../store/access/accounts.js';
import { listObservations, type Observation, updateObservation } from '../../store/changes/observations.js';
import { findProposal } from '../../store/changes/proposals.js';
import type { ObservedRow } from '../../store/changes/schema.js';
import { listSteps } from '../../store/changes/steps.js';
import { sumMetrics } from '../../store/reporting/metrics.js';
import type { Deps } from '../deps.js';
import { requestSync } from '../reporting/sync.js';

/** Measures the observations that are due. Returns the wait until the next one, or null when none is left. */
export async function observeResults(deps: Deps, actionId: string): Promise<number | null> {
  for (const observation of await listObservations(deps.db, [actionId])) {
    if (observation.status !== 'pending') continue;
    const now = deps.clock.now();
    if (observation.dueAt > now) return msUntil(observation.dueAt, now);
    if (await measure(deps, observation, now)) continue;
    // An account that cannot sync must not be asked all day.
    const checkAt = backOff(observation.dueAt, now, MINUTE, 4 * HOUR);
    await updateObservation(deps.db, observation, { checkAt });
    return msUntil(checkAt, now);
  }
  return null;
}

/** False while the mirror does not yet hold the days to compare. */
async function measure(deps: Deps, observation: Observation, now: Date): Promise<boolean> {
  const { db } = deps;
  const proposal = present(await findProposal(db, observation.proposalId), 'observed proposal');
  const skip = async (detail: string) => {
    await updateObservation(db, observation, { status: 'skipped', detail, checkAt: null });
    return true;
  };
  const standing = (await listSteps(db, [proposal.id])).filter((step) => step.state === 'verified' && !step.revertedBy);
  if (standing.length === 0) return skip('The change was undone first.');

  const changedAt = later(observation.dueAt, -observation.days * DAY);
  const rows = proposal.plan.rows.filter((row) => isMeasurable(row) && standing.some((step) => step.rowId === row.id));
  const byAccount = groupBy(rows, (row) => row.account.id);
  const accounts = (await getAccounts(db, proposal.accountIds)).filter((account) => byAccount.has(account.id));
  const periodsOf = (account: ConnectedAccount) => {
    const from = dayIn(account.timeZone, changedAt);
    return { before: daysBefore(from, observation.days), after: { from, to: addDays(from, observation.days - 1) } };
  };

  const behind = accounts.filter((account) => (coverageOf(account)?.to ?? '') <= periodsOf(account).after.to);
  if (behind.length > 0) {
    if (now > later(observation.dueAt, 7 * DAY))
      return skip(`"${behind[0]?.name}" has not synced since, so nothing could be measured.`);
    for (const account of behind) if (account.enabled) await requestSync(deps, account);
    return false;
  }

  const observed: ObservedRow[] = [];
  for (const account of accounts) {
    for (const level of ENTITY_LEVELS) {
      const own = (byAccount.get(account.id) ?? []).filter((row) => row.entity.type === level);
      if (own.length === 0) continue;
      const entityIds = own.flatMap((row) => row.entity.id ?? []);
      const figuresIn = async (period: Period) => {
        const totals = await sumMetrics(db, { spans: [{ accountId: account.id, ...period }], level, entityIds });
        return (entityId: string | null) => ({
          ...period,
          figures: totals.find((row) => row.entityId === entityId) ?? null,
        });
      };
      const [before, after] = [await figuresIn(periodsOf(account).before), await figuresIn(periodsOf(account).after)];
      observed.push(
        ...own.map(({ id, entity }) => ({ rowId: id, before: before(entity.id), after: after(entity.id) })),
      );
    }
  }
  await updateObservation(db, observation, { status: 'measured', rows: JSON.stringify(observed), checkAt: null });
  return true;
}
