import type { ComponentChildren } from 'preact';
import { isUnderWay, statusAt } from '../../../domain/changes/status.js';
import { SHEET_LIMITS } from '../../../domain/launcher/grid.js';
import { LAUNCH_MODES, type LaunchMode } from '../../../domain/launcher/request.js';
import { plural } from '../../../domain/text.js';
import type { Script } from '../assets.js';
import {
  Ago,
  Badge,
  Button,
  Buttons,
  Card,
  Check,
  Disclosure,
  Empty,
  Field,
  Fields,
  Form,
  LinkButton,
  Meter,
  Named,
  optionsOf,
  Page,
  Pager,
  Select,
  StatusBadge,
  Table,
  Tabs,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import type { Batches, Launches } from './routes.js';

export const MODE_NAMES: Record<LaunchMode, string> = {
  duplicate_adset: 'Into a copy of the ad set',
  duplicate_adset_per_media: 'A copy of the ad set for each ad',
  add_to_adset: 'Into the ad set itself',
};

export function LaunchesFrame({
  visit,
  ...page
}: {
  visit: Visit;
  scripts?: Script[];
  refreshSeconds?: number;
  children: ComponentChildren;
}) {
  return (
    <Page
      title="Launches"
      description="New campaigns and ads. Everything is created paused, after an approval."
      {...page}
    >
      <Tabs
        label="Views of the launches"
        tabs={[
          visit.tab('/launches', 'Progress'),
          visit.tab('/launches/batches', 'Sheets and batches'),
          visit.tab('/launches/media', 'Upload media'),
        ]}
      />
      {page.children}
    </Page>
  );
}

export const LaunchesPage = ({ visit, listed, progress, accounts }: Launches) => (
  <LaunchesFrame visit={visit} refreshSeconds={listed.rows.some(({ status }) => isUnderWay(status)) ? 5 : undefined}>
    <Card>
      <Table
        label="Launches"
        rows={listed.rows}
        empty={
          <Empty
            icon="launch"
            title="Nothing has been launched"
            actions={
              visit.is('proposer') && <LinkButton href={visit.path('/launches/batches')}>Import a sheet</LinkButton>
            }
          >
            Ask your agent to launch a campaign, or import a sheet of ads.
          </Empty>
        }
        columns={[
          {
            label: 'Launch',
            cell: ({ id, title, accountIds, clientName }) => (
              <Named
                href={`/actions/${id}`}
                note={`${accounts.find((one) => one.id === accountIds[0])?.name ?? 'A disconnected account'} · ${clientName}`}
              >
                {title}
              </Named>
            ),
          },
          {
            label: 'Built',
            cell({ id }) {
              const { done = 0, all = 0 } = progress.get(id) ?? {};
              return (
                <>
                  <Meter label={`${done} of ${all} built`} share={done / all} />
                  <span class="soft amount">{`${done} of ${plural(all, 'step')}`}</span>
                </>
              );
            },
          },
          { label: 'State', cell: (entry) => <StatusBadge state={statusAt(entry, visit.frame.now)} /> },
          { label: 'Proposed', cell: ({ createdAt }) => <Ago at={createdAt} /> },
        ]}
      />
    </Card>
    <Pager {...listed} />
  </LaunchesFrame>
);

export const BatchesPage = ({ visit, listed, accounts }: Batches) => (
  <LaunchesFrame visit={visit}>
    {visit.is('proposer') && accounts.length > 0 && <ImportCard accounts={accounts} />}
    <Card title="Batches">
      <Table
        label="Batches"
        rows={listed.rows}
        empty={
          <Empty icon="launch" title="No batch yet">
            A batch is many Meta ads modelled on one that you already run, with files from Google Drive.
            {accounts.length === 0 && ' Connect a Meta account first.'}
          </Empty>
        }
        columns={[
          {
            label: 'Batch',
            cell: ({ id, filename, accountId }) => (
              <Named
                href={visit.path(`/launches/batches/${id}`)}
                note={accounts.find((one) => one.id === accountId)?.name}
              >
                {filename ?? id}
              </Named>
            ),
          },
          { label: 'Ads', cell: ({ itemCount }) => itemCount },
          {
            label: 'Stage',
            cell: ({ isProposed, gate }) =>
              isProposed ? (
                <Badge tone="info">Proposed</Badge>
              ) : gate === 'failed' ? (
                <Badge tone="bad">Checks failed</Badge>
              ) : (
                <Badge>Draft</Badge>
              ),
          },
          { label: 'Drafted', cell: ({ createdAt }) => <Ago at={createdAt} /> },
        ]}
      />
    </Card>
    <Pager {...listed} />
  </LaunchesFrame>
);

const ImportCard = ({ accounts }: Pick<Batches, 'accounts'>) => (
  <Card
    title="Import a sheet"
    description="One ad a row. Importing only drafts a batch: you check it, propose it, and approve it."
  >
    <Form name="import" withFile>
      <Fields>
        <Field
          type="file"
          name="file"
          label="CSV or Excel file"
          accept=".csv,.tsv,.txt,.xlsx"
          mostBytes={SHEET_LIMITS.bytes}
          hint={
            <>
              It needs a <code>drive_link</code> column.
            </>
          }
          required
        />
        <Select name="accountId" label="Meta ad account" options={optionsOf(accounts)} />
        <Select
          name="mode"
          label="Where the ads go"
          options={[
            { value: '', label: 'As the sheet says' },
            ...LAUNCH_MODES.map((mode) => ({ value: mode, label: MODE_NAMES[mode] })),
          ]}
        />
        <Field name="source_adset_id" label="Id of the ad set to model on" hint="Unless the sheet has the column." />
        <Field name="source_ad_id" label="Id of the ad to model on" hint="Unless the sheet has the column." />
        <Field name="sheet" label="Name of the worksheet" hint="If the workbook has several." />
      </Fields>
      <div>
        <Check name="grouping_enabled" label="Make one ad of the sizes of one creative" checked />
        <Check name="folder_to_adset" label="Make an ad set of each Drive folder" />
      </div>
      <Disclosure summary="Other columns">
        <p class="soft">
          primary_text, headline and description (each also with _2 to _5), website_url, display_link, ad_name,
          adset_name, daily_budget, source_adset_id, source_ad_id and mode.
        </p>
      </Disclosure>
      <Buttons>
        <Button look="primary" icon="upload">
          Import the sheet
        </Button>
      </Buttons>
    </Form>
  </Card>
);
