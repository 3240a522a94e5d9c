import type { RouterContext } from '@koa/router';
import { Refusal } from '../../../domain/refusal.js';
import { proposeLaunch } from '../../../services/campaigns/split-tests/launch.js';
import { resultOf } from '../../../services/campaigns/split-tests/result.js';
import { testStateOf } from '../../../services/campaigns/split-tests/state.js';
import type { ConsoleKit } from '../kit.js';
import type { Visitor } from '../session.js';
import { openProposal } from './read.js';
import { SplitTestPage } from './split-test.js';

const noSuchTest = () => new Refusal('not_found', 'There is no such split test within your access.');

export function splitTestRoutes(kit: ConsoleKit): void {
  const { deps, pageAt } = kit;

  async function openTest(ctx: RouterContext, visitor: Visitor) {
    const visit = await openProposal(kit, ctx, visitor, noSuchTest);
    const state = await testStateOf(deps, visit.proposal);
    if (!state) throw noSuchTest();
    return { state, visit };
  }

  pageAt('/tests/:id', openTest, async ({ state, visit }) => (
    <SplitTestPage workspace={visit.workspace} state={state} read={await resultOf(deps, state)} />
  )).onForm('launch', async ({ state, visit }) => {
    visit.require('admin');
    return { goTo: `/actions/${await proposeLaunch(deps, state, visit.visitor.userId)}` };
  });
}
