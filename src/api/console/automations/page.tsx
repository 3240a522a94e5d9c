import type { ComponentChildren } from 'preact';
import { type AdAccount, PLATFORM_NAMES } from '../../../domain/access/account.js';
import { describeDays } from '../../../domain/automations/compose.js';
import { describeSchedule } from '../../../domain/automations/schedule.js';
import { abridged } from '../../../domain/text.js';
import type { AutomationView } from '../../../services/automations/view.js';
import type { Revision } from '../../../store/automations/automations.js';
import type { Run } from '../../../store/automations/runs.js';
import {
  Action,
  Ago,
  Card,
  Copyable,
  Disclosure,
  Empty,
  Fact,
  Facts,
  inWords,
  Named,
  Page,
  Table,
  Tabs,
  Time,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { StateBadge } from './list-page.js';
import { FoundCard, Lines, OutcomeCard, RunBadge, Warnings } from './results.js';
import { conditionInWords, sourceInWords, stepInWords } from './wording.js';

export interface Shown {
  visit: Visit;
  automation: AutomationView;
  accounts: AdAccount[];
  channels: { id: string; name: string }[];
}

const TABS = [
  { path: '', label: 'Overview' },
  { path: '/preview', label: 'Preview', isForAdmins: true },
  { path: '/replay', label: 'Last 30 days', isForAdmins: true },
  { path: '/edit', label: 'Edit', isForAdmins: true },
  { path: '/revisions', label: 'Revisions' },
];

export const asJson = (value: object): string => JSON.stringify(value, null, 2);

function Controls({
  automation: { name, nextRunAt, authorEmail },
  base,
}: {
  automation: AutomationView;
  base: string;
}) {
  const body = `It may send messages, and make proposals in the name of ${authorEmail}.`;
  return (
    <>
      <Action action={`${base}/run`} confirm={{ title: `Run ${name} now?`, body, button: 'Run it' }}>
        Run now
      </Action>
      {nextRunAt ? (
        <Action action={`${base}/disable`}>Disable</Action>
      ) : (
        <Action
          action={`${base}/enable`}
          look="primary"
          confirm={{ title: `Enable ${name}?`, body, button: 'Enable it' }}
        >
          Enable
        </Action>
      )}
    </>
  );
}

export function AutomationFrame({
  visit,
  automation,
  tab,
  children,
}: Shown & { tab: string; children: ComponentChildren }) {
  const base = visit.path(`/automations/${automation.id}`);
  const tabs = TABS.filter(({ isForAdmins }) => !isForAdmins || visit.is('admin'));
  const isBusy = tab === '' && automation.lastRun?.finishedAt === null;
  return (
    <Page
      title={automation.name}
      description={describeSchedule(automation.definition.schedule)}
      back={{ href: visit.path('/automations'), label: 'Automations' }}
      badge={<StateBadge automation={automation} />}
      actions={visit.is('admin') && <Controls automation={automation} base={base} />}
      refreshSeconds={isBusy ? 2 : undefined}
    >
      <Tabs
        label="This automation"
        tabs={tabs.map(({ path, label }) => ({ href: base + path, label, current: path === tab }))}
      />
      {children}
    </Page>
  );
}

const triggerOf = ({ requesterEmail }: Run) => (requesterEmail ? `Started by ${requesterEmail}` : 'On schedule');

export function Overview({ visit, automation, accounts, channels, runs }: Shown & { runs: Run[] }) {
  const { id, definition, problems, nextRunAt, authorEmail } = automation;
  const { accountIds, platform, sources, steps } = definition;
  const named = accountIds?.map(
    (one) => accounts.find((account) => account.id === one)?.name ?? 'a disconnected account',
  );
  return (
    <>
      <Warnings lines={problems} />
      <Card>
        <Facts>
          <Fact term="Accounts">
            {named ? abridged(named, 5) : `All${platform ? ` on ${PLATFORM_NAMES[platform]}` : ''}`}
          </Fact>
          <Fact term="Next run">{nextRunAt ? <Time at={nextRunAt} /> : 'None, while it is disabled'}</Fact>
          <Fact term="Acts with the access of">{authorEmail}</Fact>
        </Facts>
      </Card>
      <div class="columns even">
        <Card title="It looks for">
          {sources.map((source) => (
            <div key={source.id}>
              <strong>{inWords(source.id)}</strong>
              <p class="soft">
                {sourceInWords(source) + describeDays(source)}
                {source.conditions.length > 1 ? `, where ${source.match} of these hold:` : '.'}
              </p>
              <Lines lines={source.conditions.map((condition) => conditionInWords(source, condition))} />
            </div>
          ))}
        </Card>
        <Card title="Then">
          {steps
            .map((step) => stepInWords(step, channels))
            .map(([action, terms], index) => (
              <div key={index}>
                <strong>{action}</strong>
                <p class="soft">{terms}</p>
              </div>
            ))}
        </Card>
      </div>
      <Card title="Recent runs">
        <Table
          label="Recent runs"
          rows={runs}
          empty={<Empty icon="history" title="It has not run yet" />}
          columns={[
            {
              label: 'Run',
              cell: (run) => (
                <Named href={visit.path(`/automations/${id}/runs/${run.id}`)} note={triggerOf(run)}>
                  <Time at={run.createdAt} />
                </Named>
              ),
            },
            { label: 'Result', cell: ({ status }) => <RunBadge status={status} /> },
            { label: 'What happened', cell: ({ detail }) => detail },
          ]}
        />
      </Card>
    </>
  );
}

export const Revisions = ({ revisions }: { revisions: Revision[] }) => (
  <Card title="Revisions" description="To go back to one, paste it under Edit.">
    <div class="stack tight">
      {revisions.map(({ revision, name, authorEmail, savedAt, definition }) => (
        <Disclosure
          key={revision}
          summary={
            <span>
              {revision}. {name}, saved by {authorEmail} <Ago at={savedAt} />
            </span>
          }
        >
          <Copyable text={asJson(definition)} />
        </Disclosure>
      ))}
    </div>
  </Card>
);

export const RunPage = ({ visit, run }: { visit: Visit; run: Run }) => (
  <Page
    title={`Run of ${run.name}`}
    description={
      <>
        {triggerOf(run)}, <Time at={run.createdAt} />, with revision {run.revision}.
      </>
    }
    back={{ href: visit.path(`/automations/${run.automationId}`), label: run.name }}
    badge={<RunBadge status={run.status} />}
    refreshSeconds={run.finishedAt ? undefined : 2}
  >
    <p>{run.finishedAt ? run.detail : 'It is running. This page follows it.'}</p>
    {run.sources.map((found) => (
      <FoundCard key={found.id} found={found} />
    ))}
    {run.steps.map((outcome, index) => (
      <OutcomeCard key={index} outcome={outcome} />
    ))}
  </Page>
);
