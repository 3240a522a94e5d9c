import type { ComponentChildren } from 'preact';
import { PLATFORMS } from '../../../domain/access/account.js';
import { channelIdsOf, type Definition } from '../../../domain/automations/definition.js';
import { Refusal } from '../../../domain/refusal.js';
import { isUuid } from '../../../domain/text.js';
import { workflowsManage } from '../../../mcp/tools/automations/workflows-manage.js';
import { workflowsRun } from '../../../mcp/tools/automations/workflows-run.js';
import { automationsFor, canSee, requireAutomation } from '../../../services/automations/authority.js';
import { previewWorkflow, replayWorkflow } from '../../../services/automations/preview.js';
import { revisionsOf, runsOf, viewAutomation } from '../../../services/automations/view.js';
import { listRuns } from '../../../store/automations/runs.js';
import { listChannels } from '../../../store/channels/channels.js';
import { oneOf, textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { Notice, readPage } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { definitionIn, EditForms, editedBy } from './edit-form.js';
import { AutomationsPage } from './list-page.js';
import { AutomationFrame, Overview, Revisions, RunPage, type Shown } from './page.js';
import { FoundCard, OutcomeCard, ReplayResult } from './results.js';

const PAGE_SIZE = 25;
const MOST_SHOWN = 30;

const automationIn = async (visit: Visit) =>
  requireAutomation(visit.deps.db, await visit.principal(), visit.param('id'));

async function readList(visit: Visit) {
  const [viewer, reach] = [await visit.principal(), await visit.reach()];
  const all = await automationsFor(visit.deps, viewer);
  const { rows, ...paging } = await readPage(visit.query, PAGE_SIZE, ({ limit, offset }) =>
    all.slice(offset, offset + limit),
  );
  const listed = { ...paging, rows: await Promise.all(rows.map((one) => viewAutomation(visit.deps, viewer, one))) };
  return { visit, listed, timeZone: all.at(-1)?.definition.schedule.timeZone ?? reach.accounts[0]?.timeZone ?? 'UTC' };
}

async function readOne(visit: Visit): Promise<Shown> {
  const { deps, workspace } = visit;
  const automation = await viewAutomation(deps, await visit.principal(), await automationIn(visit));
  const [reach, channels] = await Promise.all([visit.reach(), listChannels(deps.db, workspace.id)]);
  const named = channelIdsOf(automation.definition);
  const isOffered = ({ id, audience }: (typeof channels)[number]) => named.includes(id) || canSee(workspace, audience);
  return { visit, automation, accounts: reach.includingDisabled, channels: channels.filter(isOffered) };
}

/** A saved definition can have stopped being valid, as when its channel was deleted. The page then says why. */
async function trying<T>(
  { visit, automation }: Shown,
  work: (...asked: Parameters<typeof previewWorkflow>) => Promise<T>,
  show: (result: T) => ComponentChildren,
) {
  visit.require('admin');
  try {
    return show(await work(visit.deps, await visit.principal(), automation.id, automation.definition));
  } catch (error) {
    if (error instanceof Refusal)
      return (
        <Notice tone="warn">{error.message.replace(/^replay: ./, (start) => start.slice(-1).toUpperCase())}</Notice>
      );
    throw error;
  }
}

const saving =
  (read: (form: URLSearchParams, current: Definition) => Record<string, unknown>) =>
  async (visit: Visit, form: URLSearchParams) => {
    const { id, name, definition, revision } = await automationIn(visit);
    // The form's fields are named by their places in the definition that it showed.
    if (form.get('revision') !== String(revision))
      throw new Refusal(
        'conflict',
        'It was saved again after you opened this page. Reload the page to see that revision.',
      );
    await visit.call(workflowsManage, {
      operation: 'save',
      automationId: id,
      name: form.get('name') ?? name,
      definition: read(form, definition),
    });
    return { goTo: visit.path(`/automations/${id}`), saying: 'Saved.' };
  };

const switching = (enabled: boolean) => async (visit: Visit) => {
  const { name } = await visit.call(workflowsManage, {
    operation: 'set_enabled',
    automationId: visit.param('id'),
    enabled,
  });
  return `${name} is ${enabled ? 'enabled' : 'disabled'}.`;
};

export function automationRoutes({ page }: ConsoleKit): void {
  const tab = (path: string, content: (shown: Shown) => Promise<ComponentChildren> | ComponentChildren) =>
    page(`/automations/:id${path}`, async (visit) => {
      const shown = await readOne(visit);
      return (
        <AutomationFrame {...shown} tab={path}>
          {await content(shown)}
        </AutomationFrame>
      );
    });

  page('/automations', async (visit) => <AutomationsPage {...(await readList(visit))} />).onForm(
    'create',
    async (visit, form) => {
      const { automationId } = await visit.call(workflowsManage, {
        operation: 'create',
        templateId: textOf(form, 'templateId'),
        timeZone: textOf(form, 'timeZone'),
        adPlatform: textOf(form, 'adPlatform') ? oneOf(form, 'adPlatform', PLATFORMS) : undefined,
      });
      return {
        goTo: visit.path(`/automations/${automationId}`),
        saying: 'Created, and disabled. See what it would do under Preview.',
      };
    },
  );

  tab('', async (shown) => {
    const { visit, automation } = shown;
    return <Overview {...shown} runs={await runsOf(visit.deps, await visit.principal(), automation.id, MOST_SHOWN)} />;
  })
    .onForm('enable', switching(true))
    .onForm('disable', switching(false))
    .onForm('run', async (visit) => {
      const { automationId, jobId } = await visit.call(workflowsRun, { automationId: visit.param('id') });
      return { goTo: visit.path(`/automations/${automationId}/runs/${jobId}`) };
    });

  tab('/preview', (shown) =>
    trying(shown, previewWorkflow, ({ sources, steps }) => [
      <Notice key="notice" tone="info">
        What a run would do now. Nothing was sent or proposed.
      </Notice>,
      ...sources.map((found) => <FoundCard key={found.id} found={found} />),
      ...steps.map((outcome, index) => <OutcomeCard key={index} outcome={outcome} isPreview />),
    ]),
  );

  tab('/replay', (shown) => trying(shown, replayWorkflow, (replay) => <ReplayResult replay={replay} />));

  tab('/revisions', async ({ visit, automation }) => (
    <Revisions revisions={await revisionsOf(visit.deps, await visit.principal(), automation.id, MOST_SHOWN)} />
  ));

  tab('/edit', (shown) => {
    shown.visit.require('admin');
    return <EditForms {...shown} />;
  })
    .onForm('save', saving(editedBy))
    .onForm('define', saving(definitionIn))
    .onForm('duplicate', async (visit) => {
      const { automationId } = await visit.call(workflowsManage, {
        operation: 'duplicate',
        automationId: visit.param('id'),
      });
      return { goTo: visit.path(`/automations/${automationId}`), saying: 'This is the copy. It is disabled.' };
    })
    .onForm('delete', async (visit) => {
      const { name } = await visit.call(workflowsManage, { operation: 'delete', automationId: visit.param('id') });
      return { goTo: visit.path('/automations'), saying: `${name} is deleted.` };
    });

  page('/automations/:id/runs/:runId', async (visit) => {
    const { id: automationId, workspaceId } = await automationIn(visit);
    const id = visit.param('runId');
    const [run] = isUuid(id)
      ? await listRuns(visit.deps.db, { workspaceId, within: visit.workspace.accountIds, automationId, id }, 1)
      : [];
    if (!run) throw new Refusal('not_found', 'There is no such run within your access.');
    return <RunPage visit={visit} run={run} />;
  });
}
