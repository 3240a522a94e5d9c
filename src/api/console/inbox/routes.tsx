import { expiryWarning } from '../../../domain/access/connection.js';
import { unique } from '../../../domain/collections.js';
import { revertAlerts } from '../../../services/changes/revert-alerts.js';
import { listInbox } from '../../../store/changes/inbox.js';
import { frameOf } from '../frame.js';
import type { ConsoleKit } from '../kit.js';
import { noWorkspace } from '../session.js';
import { readPage } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { InboxPage, VIEWS } from './page.js';

const PAGE_SIZE = 25;
const RECENT = 8;

async function inboxOf(visit: Visit) {
  const { deps, workspace, query, frame } = visit;
  const view = VIEWS.find(({ key }) => key === query.get('view'));
  const own = { workspaceId: workspace.id, within: workspace.accountIds };
  const [listed, recent, { includingDisabled: accounts }] = await Promise.all([
    readPage(query, PAGE_SIZE, (range) =>
      listInbox(deps.db, { ...own, ...(view?.filter ?? { waiting: true }) }, range, frame.now),
    ),
    view ? [] : listInbox(deps.db, { ...own, waiting: false }, { limit: RECENT, offset: 0 }, frame.now),
    visit.reach(),
  ]);
  const warnings = unique(accounts.flatMap((account) => expiryWarning(account, frame.now) ?? []));
  const alerts = await revertAlerts(deps, workspace.id, workspace);
  return <InboxPage {...{ alerts, visit, view, listed, recent, accounts, warnings }} />;
}

export function inboxRoutes({ page, pageAt, visitOf }: ConsoleKit): void {
  page('', inboxOf);
  pageAt(
    '/',
    (ctx, visitor) => {
      const { workspace } = frameOf(ctx);
      if (!workspace) throw noWorkspace();
      return visitOf(ctx, visitor, workspace.id);
    },
    inboxOf,
  );
}
