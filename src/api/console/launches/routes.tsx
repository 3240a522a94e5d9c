import { SHEET_LIMITS } from '../../../domain/launcher/grid.js';
import { Refusal } from '../../../domain/refusal.js';
import { clipped } from '../../../domain/text.js';
import { parserOf } from '../../../mcp/arguments.js';
import { importSettings, uploadOf } from '../../../mcp/tools/launcher/inputs.js';
import { launcherBatchStatus } from '../../../mcp/tools/launcher/launcher-batch-status.js';
import { launcherExecuteBatch } from '../../../mcp/tools/launcher/launcher-execute-batch.js';
import { launcherPreviewBatch } from '../../../mcp/tools/launcher/launcher-preview-batch.js';
import { WORKSPACE_SIDE } from '../../../mcp/tools/launcher/sides.js';
import { importFile } from '../../../services/launcher/import.js';
import { countSteps, listInbox } from '../../../store/changes/inbox.js';
import { listBatches } from '../../../store/launcher/list.js';
import { textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { readPage } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { BatchPage } from './batch-page.js';
import { BatchesPage, LaunchesPage } from './pages.js';

const PAGE_SIZE = 20;
const status = launcherBatchStatus(WORKSPACE_SIDE);
const preview = launcherPreviewBatch(WORKSPACE_SIDE);
const execute = launcherExecuteBatch(WORKSPACE_SIDE);
const parseSettings = parserOf(importSettings);

export type Launches = Awaited<ReturnType<typeof readLaunches>>;

async function readLaunches(visit: Visit) {
  const { deps, workspace, query, frame } = visit;
  const filter = { workspaceId: workspace.id, within: workspace.accountIds, launches: true } as const;
  const listed = await readPage(query, PAGE_SIZE, (range) => listInbox(deps.db, filter, range, frame.now));
  const [progress, { includingDisabled: accounts }] = await Promise.all([
    countSteps(
      deps.db,
      listed.rows.map(({ id }) => id),
    ),
    visit.reach(),
  ]);
  return { visit, listed, progress, accounts };
}

export type Batches = Awaited<ReturnType<typeof readBatches>>;

async function readBatches(visit: Visit) {
  const { accounts, ids } = await visit.reach();
  const listed = await readPage(visit.query, PAGE_SIZE, (range) =>
    listBatches(visit.deps.db, visit.workspace.id, ids, range),
  );
  return { visit, listed, accounts: accounts.filter(({ platform }) => platform === 'meta') };
}

async function importSheet(visit: Visit, form: URLSearchParams, file: File | undefined) {
  visit.require(WORKSPACE_SIDE.access.draft.role);
  if (!file?.name) throw new Refusal('invalid_form', 'file: choose a CSV or .xlsx file.');
  const account = (await visit.reach()).require(form.get('accountId') ?? '');
  const given = Object.fromEntries(
    ['source_adset_id', 'source_ad_id', 'mode', 'sheet'].map((name) => [name, textOf(form, name)]),
  );
  const flags = { folder_to_adset: form.has('folder_to_adset'), grouping_enabled: form.has('grouping_enabled') };
  const settings = parseSettings({ ...given, ...flags, filename: clipped(file.name, 200) });
  const upload = { ...uploadOf(settings), bytes: Buffer.from(await file.arrayBuffer()), via: 'http' as const };
  const { view, duplicate } = await importFile(visit.deps, await visit.principal(), account, upload);
  return {
    goTo: visit.path(`/launches/batches/${view.batch.id}`),
    saying: duplicate ? 'The same ads were drafted before. This is that batch.' : undefined,
  };
}

export function launchRoutes({ page }: ConsoleKit): void {
  page('/launches', async (visit) => <LaunchesPage {...(await readLaunches(visit))} />);

  page('/launches/batches', async (visit) => <BatchesPage {...(await readBatches(visit))} />).onForm(
    'import',
    importSheet,
    { mostFileBytes: SHEET_LIMITS.bytes },
  );

  page('/launches/batches/:id', async (visit) => (
    <BatchPage
      visit={visit}
      batch={await visit.call(status, { batch_id: visit.param('id'), after: textOf(visit.query, 'after') })}
    />
  ))
    .onForm('check', async (visit) => {
      await visit.call(preview, { batch_id: visit.param('id') });
    })
    .onForm('propose', async (visit, form) => {
      await visit.call(execute, { batch_id: visit.param('id'), retry: form.has('retry') });
    });
}
