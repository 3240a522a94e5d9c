import { present } from '../src/domain/collections.js';
import { AUTOMATION_TABS, WORKSPACE_PAGES } from '../test/support/console-pages.js';
import { Visitor } from '../test/support/visitor.js';
import { type Row, sample, timed } from './measure.js';
import { storePastProposals } from './past-proposals.js';
import type { Product } from './product.js';

const STORED = 100_000;

/** Every page, from the request to its last byte. */
export async function* consoleRows(product: Product): AsyncGenerator<Row> {
  const { agent, meta, accounts, ready, land } = product;
  const { id: accountId, externalId } = present(accounts[0], 'account');
  const campaign = {
    accountId,
    entityType: 'campaign' as const,
    entityId: await meta.idOf(externalId, 'campaigns', 'Retargeting'),
  };
  const landed = await agent.shiftBudget(campaign, -5);
  await land(landed);
  const ads = (await meta.list(`${externalId}/ads`, 'status'))
    .filter(({ status }) => status === 'ACTIVE')
    .slice(0, 500);
  const pauseAll = () =>
    agent.propose('changes_propose', {
      rows: ads.map(({ id }) => ({ accountId, entityType: 'ad', entityId: id, status: 'PAUSED' })),
    });
  const [waiting, waitingBatch, landedBatch] = [
    await agent.shiftBudget(campaign, 5),
    await pauseAll(),
    await pauseAll(),
  ];
  await land(landedBatch);

  await storePastProposals(product, landed.actionId, STORED);

  const visitor = await Visitor.signIn(ready.signInUrl);
  const base = ready.url + /\/workspaces\/[\w-]+/.exec((await visitor.open(ready.url)).html)?.[0];
  const [{ connectionId }] = (await agent.call('integrations_status')).connections;
  const { automationId } = await agent.call('workflows_manage', {
    operation: 'create',
    templateId: 'stop_loss',
    timeZone: 'UTC',
  });
  const pages = [
    ...[...WORKSPACE_PAGES, '?view=problems', '?view=landed&page=100', '/history?person=owner'].map((path) => [
      `\`${path || '/'}\``,
      base + path,
    ]),
    ['A connection', `${base}/integrations/${connectionId}`],
    ...AUTOMATION_TABS.map((tab) => [
      `An automation${tab && `'s \`${tab}\``}`,
      `${base}/automations/${automationId}${tab}`,
    ]),
    ['`/account`', `${ready.url}/account`],
    ['Review of one change, waiting', waiting.approvalUrl],
    ['Review of one change, landed', landed.approvalUrl],
    [`Review of ${ads.length} rows, waiting`, waitingBatch.approvalUrl],
    [`Review of ${ads.length} rows, landed`, landedBatch.approvalUrl],
  ];
  for (const [name, url = ''] of pages) {
    async function show() {
      const { status } = await visitor.open(url);
      if (status !== 200) throw new Error(`${url} answered ${status}`);
    }
    yield {
      name: `${name}, with ${STORED.toLocaleString('en')} proposals stored`,
      samples: await sample(20, () => timed(show)),
      goalMs: 100,
    };
  }
}
