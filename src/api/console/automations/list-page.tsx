import { PLATFORM_NAMES, PLATFORMS } from '../../../domain/access/account.js';
import { describeSchedule } from '../../../domain/automations/schedule.js';
import { TEMPLATES } from '../../../domain/automations/templates.js';
import type { AutomationView } from '../../../services/automations/view.js';
import {
  Ago,
  Badge,
  Button,
  Buttons,
  Card,
  Choices,
  Empty,
  Field,
  Fields,
  Form,
  Named,
  Page,
  type Paged,
  Pager,
  Select,
  Table,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { RunBadge } from './results.js';

export const StateBadge = ({ automation: { nextRunAt, isOrphaned } }: { automation: AutomationView }) =>
  isOrphaned ? (
    <Badge tone="bad">Cannot run</Badge>
  ) : (
    <Badge tone={nextRunAt ? 'good' : 'plain'}>{nextRunAt ? 'Enabled' : 'Disabled'}</Badge>
  );

export const PLATFORM_OPTIONS = [
  { value: '', label: 'Meta and Google Ads' },
  ...PLATFORMS.map((value) => ({ value, label: PLATFORM_NAMES[value] })),
];

const TEMPLATE_OPTIONS = Object.entries(TEMPLATES).map(([value, { name, description }]) => ({
  value,
  label: name,
  hint: description,
}));

export function AutomationsPage({
  visit,
  listed,
  timeZone,
}: {
  visit: Visit;
  listed: Paged<AutomationView>;
  timeZone: string;
}) {
  return (
    <Page
      title="Automations"
      description="Rules that check your accounts on a schedule. What they want to change is a proposal, like any other."
    >
      <Card>
        <Table
          label="Automations"
          rows={listed.rows}
          empty={
            <Empty icon="automation" title="No automations yet">
              {visit.is('admin')
                ? 'Start from a template below. It stays disabled until you have seen what it would do.'
                : 'An owner or admin can create one.'}
            </Empty>
          }
          columns={[
            {
              label: 'Automation',
              cell: ({ id, name, definition }) => (
                <Named href={visit.path(`/automations/${id}`)} note={describeSchedule(definition.schedule)}>
                  {name}
                </Named>
              ),
            },
            { label: 'State', cell: (automation) => <StateBadge automation={automation} /> },
            {
              label: 'Last run',
              cell: ({ lastRun }) =>
                lastRun ? (
                  <>
                    <RunBadge status={lastRun.status} /> <Ago at={lastRun.createdAt} />
                  </>
                ) : (
                  <span class="soft">Never</span>
                ),
            },
            {
              label: 'Next run',
              cell: ({ nextRunAt }) => (nextRunAt ? <Ago at={nextRunAt} /> : <span class="soft">None</span>),
            },
            { label: 'Author', cell: ({ authorEmail }) => authorEmail },
          ]}
        />
      </Card>
      <Pager {...listed} />
      {visit.is('admin') && (
        <Card
          title="New automation"
          description="It is created disabled. You can change its times, figures and channel next."
        >
          <Form name="create">
            <Choices name="templateId" label="Template" required options={TEMPLATE_OPTIONS} />
            <Fields>
              <Field name="timeZone" label="Time zone" hint="Such as Europe/Paris" value={timeZone} required />
              <Select name="adPlatform" label="Accounts on" options={PLATFORM_OPTIONS} />
            </Fields>
            <Buttons>
              <Button look="primary">Create it</Button>
            </Buttons>
          </Form>
        </Card>
      )}
    </Page>
  );
}
