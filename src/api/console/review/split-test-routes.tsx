import type { RouterContext } from '@koa/router';
import { reachesAll } from '../../../domain/access/principal.js';
import { Refusal } from '../../../domain/refusal.js';
import { proposeLaunch } from '../../../services/campaigns/split-tests/launch.js';
import { resultOf } from '../../../services/campaigns/split-tests/result.js';
import { testStateOf } from '../../../services/campaigns/split-tests/state.js';
import { findProposal } from '../../../store/changes/proposals.js';
import type { ConsoleKit } from '../kit.js';
import type { Visitor } from '../session.js';
import { SplitTestPage } from './split-test.js';

export function splitTestRoutes({ deps, pageAt, visitOf }: ConsoleKit): void {
  async function openTest(ctx: RouterContext, visitor: Visitor) {
    const proposal = await findProposal(deps.db, ctx.params.id ?? '');
    const workspace = visitor.workspaces.find(({ id }) => id === proposal?.workspaceId);
    const state =
      proposal && workspace && reachesAll(workspace, proposal.accountIds) && (await testStateOf(deps, proposal));
    if (!state || !workspace) throw new Refusal('not_found', 'There is no such split test within your access.');
    return { state, visit: visitOf(ctx, visitor, workspace.id) };
  }

  pageAt('/tests/:id', openTest, async ({ state, visit }) => (
    <SplitTestPage workspace={visit.workspace} state={state} read={await resultOf(deps, state)} />
  )).onForm('launch', async ({ state, visit }) => {
    visit.require('admin');
    return { goTo: `/actions/${await proposeLaunch(deps, state, visit.visitor.userId)}` };
  });
}
