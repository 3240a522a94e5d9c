import { sql } from 'kysely';
import type { Ledger } from '../../domain/changes/policy/cumulative-rules.js';
import type { MicrosText } from '../../domain/money.js';
import type { Db } from '../database.js';

export interface LedgerQuery {
  /** Each account with its window. What is scheduled for a time outside it reserves nothing in it. */
  windows: { accountId: string; since: Date; until: Date }[];
  now: Date;
  /** The proposal that is being judged, which must not count twice, nor meet its own revert. */
  exceptId?: string;
}

interface Line {
  accountId: string;
  kind: keyof Ledger;
  id: string;
  applied: MicrosText;
  promised: MicrosText;
  level: MicrosText;
}

const mayStillRun = (now: Date) =>
  sql`${now} < case status when 'awaiting_approval' then expires_at else lapses_at end`;

/**
 * What other proposals have done within the window, and may still do. What a budget can spend is followed from its
 * first level to its last, never added up: two switches above one budget would otherwise each earn all of it.
 */
export async function readLedgers(db: Db, { windows, now, exceptId }: LedgerQuery): Promise<Map<string, Ledger>> {
  const accountIds = windows.map(({ accountId }) => accountId);
  const { rows } = await sql<Line>`
    with span (id, since, until) as (
      select * from unnest(
        ${accountIds}::uuid[], ${windows.map(({ since }) => since)}::timestamptz[], ${windows.map(({ until }) => until)}::timestamptz[])
    ), counted as (
      select account_id, proposal_id, entity_id, applied_at, budget_delta, bid_delta, levels,
        state in ('verified', 'processing') as shown
      from (
        select steps.* from span join steps on account_id = span.id and applied_at >= since
        union all
        select steps.* from steps join proposals on proposals.id = proposal_id join span on span.id = account_id
        where account_id = any(${accountIds}) and state in ('pending', 'sending', 'uncertain')
          and (state <> 'pending' or ${mayStillRun(now)})
          and greatest(case when state = 'pending' then steps.due_at end, ${now}) between since and until
          and proposal_id not in (select revert_id from scheduled_reverts as own where own.proposal_id = ${exceptId ?? null}::uuid)
      ) as steps
      where proposal_id is distinct from ${exceptId ?? null}::uuid
    ), moves as (
      select account_id, proposal_id, applied_at, shown, level.*
      from counted, jsonb_to_recordset(levels) as level ("ownerId" text, before bigint, after bigint, rise bigint)
    )
    select account_id, kind, entity_id as id,
      coalesce(sum(delta) filter (where shown), 0) as applied,
      coalesce(sum(delta) filter (where not shown and delta > 0), 0) as promised, 0 as level
    from counted, lateral (values ('budget', budget_delta), ('bid', bid_delta)) as amount (kind, delta)
    where delta <> 0 group by 1, 2, 3
    union all
    select account_id, 'spend', "ownerId",
      (array_agg(after order by applied_at desc))[1] - (array_agg(before order by applied_at))[1], 0,
      (array_agg(after order by applied_at desc))[1]
    from moves where shown group by 1, 3
    union all
    select account_id, 'spend', "ownerId", 0, max(rise), 0 from moves where not shown and rise > 0 group by 1, 3, proposal_id`.execute(
    db,
  );

  const ledgers = new Map(accountIds.map((id): [string, Ledger] => [id, { budget: [], bid: [], spend: [] }]));
  for (const { accountId, kind, id, applied, promised, level } of rows) {
    ledgers
      .get(accountId)
      ?.[kind].push({ id, applied: BigInt(applied), promised: BigInt(promised), level: BigInt(level) });
  }
  return ledgers;
}

/**
 * For each budget, the applied rises in daily spend that an average over the window's `days` does not show: of each,
 * the share of those days that came before it. A cut only cancels rises of the same budget, which it may not have been spending.
 */
export async function listUnseenRises(
  db: Db,
  windows: { accountId: string; since: Date; days: number }[],
  exceptId: string | undefined,
) {
  const column = (name: keyof (typeof windows)[number]) => windows.map((window) => window[name]);
  const { rows } = await sql<{ accountId: string; ownerId: string; rise: MicrosText }>`
    select account_id, "ownerId" as owner_id,
      greatest(0, sum(rise * least(1, extract(epoch from applied_at - since) / (86400 * days))))::bigint as rise
    from unnest(${column('accountId')}::uuid[], ${column('since')}::timestamptz[], ${column('days')}::int[]) as span (id, since, days)
    join steps on account_id = span.id and applied_at >= since, jsonb_to_recordset(levels) as level ("ownerId" text, rise bigint)
    where state in ('verified', 'processing') and proposal_id is distinct from ${exceptId ?? null}::uuid
    group by 1, 2`.execute(db);
  return rows;
}

/** Rises in daily spend that are to start after `after`. A revert is none: it returns to what was being spent. */
export async function listScheduledRises(
  db: Db,
  { accountIds, after, now, exceptId }: { accountIds: string[]; after: Date } & Pick<LedgerQuery, 'now' | 'exceptId'>,
) {
  const { rows } = await sql<{ accountId: string; startsAt: Date; rise: MicrosText }>`
    select account_id, min(steps.due_at) as starts_at, max(rise) as rise
    from steps join proposals on proposals.id = proposal_id, jsonb_to_recordset(levels) as level ("ownerId" text, rise bigint)
    where account_id = any(${accountIds}) and state = 'pending' and steps.due_at > ${after} and rise > 0 and ${mayStillRun(now)}
      and proposal_id is distinct from ${exceptId ?? null}::uuid and proposal_id not in (select revert_id from scheduled_reverts)
    group by account_id, proposal_id, "ownerId"`.execute(db);
  return rows;
}
