import { isAmounts } from '../../../domain/automations/conditions.js';
import type { Definition, Source, Step } from '../../../domain/automations/definition.js';
import { kindOf, labelOf } from '../../../domain/automations/fields.js';
import { WEEKDAYS } from '../../../domain/automations/schedule.js';
import { unlessEmpty } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { MOST_NAME_LENGTH } from '../../../services/automations/manage.js';
import { numberOf, textOf } from '../form-values.js';
import {
  Action,
  Button,
  Buttons,
  Card,
  Choices,
  Disclosure,
  Field,
  Fields,
  Form,
  inWords,
  Select,
  TextArea,
} from '../ui/index.js';
import { PLATFORM_OPTIONS } from './list-page.js';
import { asJson, type Shown } from './page.js';
import { questionOf, stepInWords } from './wording.js';

/** A value of the definition that the form can change. Its field is named by its path. */
interface Setting {
  path: (string | number)[];
  label: string;
  hint?: string;
  kind: 'number' | 'text' | 'list' | 'prose' | 'channel';
  value: string | number | undefined;
}

function settingsOfSource(source: Source, index: number): Setting[] {
  const days: Setting[] =
    'days' in source
      ? [{ path: ['sources', index, 'days'], label: 'Whole days to look back', kind: 'number', value: source.days }]
      : [];
  const conditions = source.conditions.flatMap((condition, position): Setting | Setting[] => {
    const { field, value, times } = condition;
    const [path, label] = [['sources', index, 'conditions', position, 'value'], questionOf(condition)];
    if (isAmounts(value))
      return Object.entries(value).map(([currency, amount]) => ({
        path: [...path, currency],
        label: `${label} (${currency})`,
        kind: 'number',
        value: amount,
      }));
    if (Array.isArray(value))
      return { path, label, hint: 'With commas between', kind: 'list', value: value.join(', ') };
    const hint = times
      ? `Times the ${labelOf(times)}`
      : kindOf(source.type, field) === 'percent'
        ? 'In percent'
        : undefined;
    return { path, label, hint, kind: typeof value === 'number' ? 'number' : 'text', value };
  });
  return [...days, ...conditions];
}

function settingsOfStep(step: Step, index: number): Setting[] {
  const setting = (field: string, label: string, kind: Setting['kind'], hint?: string): Setting => ({
    path: ['steps', index, field],
    label,
    kind,
    hint,
    value: (step as Record<string, unknown>)[field] as Setting['value'],
  });
  if (step.type === 'model') return [setting('prompt', 'What to ask', 'prose')];
  const cooldown = setting('cooldownHours', 'Cooldown, in hours', 'number');
  if (step.type === 'message')
    return [
      setting('channelId', 'Channel', 'channel'),
      setting('text', 'Opening words', 'text', 'Optional'),
      ...(step.always ? [] : [cooldown]),
    ];
  const percent =
    step.change === 'budget' ? [setting('percent', 'Change, in percent', 'number', 'Below 0 to lower it')] : [];
  return [...percent, setting('maxChanges', 'Most changes in a run', 'number'), cooldown];
}

const listIn = (text: string | undefined) => text?.split(',').flatMap((item) => item.trim() || []);

/** The definition with the form's values in it. Saving checks it like any other. */
export function editedBy(form: URLSearchParams, definition: Definition): Record<string, unknown> {
  const edited = structuredClone(definition);
  for (const { path, kind } of [
    ...definition.sources.flatMap(settingsOfSource),
    ...definition.steps.flatMap(settingsOfStep),
  ]) {
    const name = path.join('_');
    const holder = path
      .slice(0, -1)
      .reduce((within, key) => within[key] as typeof within, edited as Record<string | number, unknown>);
    holder[path.at(-1) ?? ''] =
      kind === 'number' ? numberOf(form, name) : kind === 'list' ? listIn(textOf(form, name)) : textOf(form, name);
  }
  const everyHours = numberOf(form, 'everyHours');
  const days = form.getAll('days');
  if (days.length === 0) throw new Refusal('invalid_form', 'days: choose at least one.');
  return {
    ...edited,
    schedule: {
      timeZone: textOf(form, 'timeZone'),
      ...(everyHours ? { everyHours } : { at: listIn(textOf(form, 'at')) }),
      days: days.length < WEEKDAYS.length ? days : undefined,
    },
    accountIds: unlessEmpty(form.getAll('accountIds')),
    platform: textOf(form, 'platform'),
  };
}

export function definitionIn(form: URLSearchParams): Record<string, unknown> {
  try {
    return JSON.parse(form.get('definition') ?? '');
  } catch (error) {
    throw new Refusal('invalid_form', `definition: this is not JSON. ${(error as Error).message}.`);
  }
}

const REPEATS = [
  { value: '', label: 'At the times given' },
  ...[1, 2, 3, 4, 6, 8, 12].map((hours) => ({
    value: String(hours),
    label: hours === 1 ? 'Every hour' : `Every ${hours} hours`,
  })),
];
const DAYS = [...WEEKDAYS.slice(1), WEEKDAYS[0]].map((value) => ({ value, label: inWords(value) }));

function Settings({ title, settings, channels }: { title: string; settings: Setting[]; channels: Shown['channels'] }) {
  const options = [
    { value: '', label: 'None: keep it with the run' },
    ...channels.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const control = ({ path, kind, value, ...words }: Setting) => {
    const shared = { ...words, key: path.join('_'), name: path.join('_'), value: String(value ?? '') };
    if (kind === 'channel') return <Select {...shared} options={options} />;
    if (kind === 'prose') return <TextArea {...shared} required />;
    return <Field {...shared} type={kind === 'number' ? 'number' : 'text'} required={path.at(-1) !== 'text'} />;
  };
  return settings.length > 0 ? (
    <Card title={title}>
      <Fields>{settings.map(control)}</Fields>
    </Card>
  ) : null;
}

export function EditForms({ automation: { name, definition, revision }, accounts, channels }: Shown) {
  const { schedule, sources, steps } = definition;
  const seen = <input type="hidden" name="revision" value={revision} />;
  return (
    <>
      <Form name="save">
        {seen}
        <Card title="Name and schedule">
          <Field name="name" label="Name" value={name} maxLength={MOST_NAME_LENGTH} required />
          <Fields>
            <Select name="everyHours" label="Runs" value={String(schedule.everyHours ?? '')} options={REPEATS} />
            <Field name="at" label="Times" hint="Such as 08:00, 17:30" value={schedule.at?.join(', ')} />
            <Field name="timeZone" label="Time zone" value={schedule.timeZone} required />
            <Select name="platform" label="Accounts on" value={definition.platform} options={PLATFORM_OPTIONS} />
          </Fields>
          <Fields>
            <Choices name="days" label="Days" many chosen={schedule.days ?? WEEKDAYS} options={DAYS} />
            <Choices
              name="accountIds"
              label="Only these accounts"
              hint="Choose none for all that you reach."
              many
              chosen={definition.accountIds}
              options={accounts.map(({ id, name, currency }) => ({ value: id, label: `${name} (${currency})` }))}
            />
          </Fields>
        </Card>
        {sources.map((source, index) => (
          <Settings
            key={source.id}
            title={inWords(source.id)}
            settings={settingsOfSource(source, index)}
            channels={channels}
          />
        ))}
        {steps.map((step, index) => (
          <Settings
            key={index}
            title={step.type === 'message' ? 'Message' : stepInWords(step, channels)[0]}
            settings={settingsOfStep(step, index)}
            channels={channels}
          />
        ))}
        <Buttons>
          <Button look="primary">Save</Button>
          <span class="soft">Saving makes you its author: it then acts with your access.</span>
        </Buttons>
      </Form>
      <Card title="More">
        <Disclosure summary="Edit the whole definition, to add sources, conditions or steps" form={{ name: 'define' }}>
          <Form name="define">
            {seen}
            <TextArea
              name="definition"
              label="Definition, as JSON"
              hint="workflows_list gives the format."
              rows={24}
              code
              value={asJson(definition)}
              required
            />
            <Buttons>
              <Button look="primary">Save the definition</Button>
            </Buttons>
          </Form>
        </Disclosure>
        <Buttons>
          <Action name="duplicate">Duplicate</Action>
          <Action
            name="delete"
            look="danger"
            confirm={{
              title: `Delete ${name}?`,
              body: 'Proposals that it has made stay as they are.',
              button: 'Delete it',
            }}
          >
            Delete
          </Action>
        </Buttons>
      </Card>
    </>
  );
}
