import { setTimeout as sleep } from 'node:timers/promises';
import { present } from '../src/domain/collections.js';
import type { ProposalSummary } from '../src/mcp/proposal-summary.js';
import { draftInput } from '../test/support/drafts.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const LATENCY_MS = 150;

/** Nobody approves within a millisecond of proposing, so the last step's tail is let finish first. */
const breathe = () => sleep(50);

/** Needs 22 accounts. */
export async function* changeRows(product: Product): AsyncGenerator<Row> {
  const { agent, meta, accounts, land } = product;
  const account = present(accounts[0], 'account');
  const target = {
    accountId: account.id,
    entityType: 'campaign',
    entityId: await meta.idOf(account.externalId, 'campaigns', 'Prospecting'),
  };
  const proposing: number[] = [];
  async function lifecycle(index: number) {
    let proposal: ProposalSummary | undefined;
    await breathe();
    proposing.push(
      await timed(async () => {
        proposal = await agent.propose('campaigns_change_budget', {
          ...target,
          direction: index % 2 ? 'increase' : 'decrease',
          unit: 'amount',
          value: 5,
        });
      }),
    );
    await breathe();
    return land(present(proposal, 'proposal'));
  }

  const landing = await sample(100, lifecycle);
  yield { name: 'Propose a budget change', samples: proposing.slice(-100), goalMs: 50 };
  yield { name: 'Approval to `landed`', samples: landing, goalMs: 100 };

  const draft = await draftInput(meta, account);
  const build = async (index: number) =>
    land(await agent.propose('campaigns_create_draft', { ...draft, name: `Draft ${index}`, dailyBudget: 1 }));
  yield { name: 'Approval to `landed`, a new campaign in three creates', samples: await sample(20, build) };

  const ads = [];
  for (const { id, externalId } of accounts) {
    const active = (await meta.list(`${externalId}/ads`, 'status')).filter(({ status }) => status === 'ACTIVE');
    ads.push(...active.slice(0, 4).map((ad) => ({ accountId: id, entityType: 'ad', entityId: ad.id })));
  }
  const rows = ads.slice(0, 85);
  await meta.configure({ latencyMs: LATENCY_MS });
  yield {
    name: `Approval to \`landed\`, at ${LATENCY_MS} ms platform latency`,
    samples: await sample(20, lifecycle),
    goalMs: 3 * LATENCY_MS + 60,
  };
  const setAll = async (status: string) =>
    land(await agent.propose('changes_propose', { rows: rows.map((row) => ({ ...row, status })) }));
  const pauseAll = async () => {
    const ms = await setAll('PAUSED');
    await setAll('ACTIVE');
    return ms;
  };
  yield {
    name: `85 pauses in 22 accounts, at ${LATENCY_MS} ms platform latency`,
    samples: await sample(5, pauseAll),
    goalMs: 2000,
  };
  await meta.configure({ latencyMs: 0 });
}

/** Needs an account with 500 ads. */
export async function* largeBatchRows({ agent, meta, accounts, land }: Product): AsyncGenerator<Row> {
  const account = present(accounts[0], 'account');
  const ads = (await meta.list(`${account.externalId}/ads`, 'status'))
    .filter(({ status }) => status === 'ACTIVE')
    .slice(0, 500);
  const rows = ads.map(({ id }) => ({ accountId: account.id, entityType: 'ad', entityId: id, status: 'PAUSED' }));
  const propose = (dryRun: boolean) => agent.propose('changes_propose', { rows, dryRun });
  yield { name: `Dry run of ${rows.length} rows`, samples: await sample(5, () => timed(() => propose(true))) };
  yield {
    name: `Approval to \`landed\`, ${rows.length} rows in one account`,
    samples: [await land(await propose(false))],
  };
}
