import { kindOf, labelOf } from '../../../domain/automations/fields.js';
import type { FoundView } from '../../../domain/automations/presenting.js';
import type { RunStatus, StepOutcome } from '../../../domain/automations/run.js';
import type { Message } from '../../../domain/channels/message.js';
import { plural } from '../../../domain/text.js';
import type { Replay } from '../../../services/automations/replay.js';
import {
  AgentWords,
  Badge,
  Bars,
  Card,
  type Column,
  grouped,
  inWords,
  LinkButton,
  majorMoney,
  Named,
  Notice,
  Stat,
  Stats,
  shortDay,
  Table,
  type Tone,
} from '../ui/index.js';

const TONES: Partial<Record<RunStatus | StepOutcome['status'], Tone>> = {
  succeeded: 'good',
  done: 'good',
  queued: 'info',
  running: 'info',
  partial: 'warn',
  failed: 'bad',
  blocked: 'bad',
};

export const RunBadge = ({ status }: { status: RunStatus | StepOutcome['status'] }) => (
  <Badge tone={TONES[status]}>{inWords(status)}</Badge>
);

export const Lines = ({ lines }: { lines: string[] }) =>
  lines.length > 0 ? (
    <ul>
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  ) : null;

export const Warnings = ({ lines }: { lines: string[] }) =>
  lines.length > 0 ? (
    <Notice tone="warn">
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  ) : null;

type Row = FoundView['rows'][number];

function figureColumn({ type }: FoundView, field: string): Column<Row> {
  const kind = kindOf(type, field);
  function cell(row: Row) {
    const value = (row as Record<string, unknown>)[field];
    if (typeof value !== 'number')
      return typeof value === 'string' ? inWords(value) : <span class="soft">Unknown</span>;
    return kind === 'money'
      ? majorMoney(value, row.currency ?? '')
      : `${grouped(value)}${kind === 'percent' ? '%' : ''}`;
  }
  return { label: inWords(labelOf(field)), kind: typeof kind === 'string' ? 'numeric' : undefined, cell };
}

export function FoundCard({ found }: { found: FoundView }) {
  const { id, type, checked, matched, rows, gaps, notes } = found;
  const fields = Object.keys(rows[0] ?? {}).filter((field) => field !== 'name' && kindOf(type, field));
  const shown = matched > rows.length ? ` The first ${rows.length} are shown.` : '';
  const noteOf = ({ name, account, summary }: Row) =>
    [account !== name && account, summary].filter(Boolean).join(' · ');
  return (
    <Card title={inWords(id)} description={`${grouped(matched)} of ${grouped(checked)} met the conditions.${shown}`}>
      <Warnings lines={gaps} />
      <Table
        label={inWords(id)}
        rows={rows}
        columns={[
          { label: 'Name', cell: (row) => <Named note={noteOf(row)}>{row.name}</Named> },
          ...fields.map((field) => figureColumn(found, field)),
        ]}
      />
      {notes.length > 0 && <p class="soft">{notes.join(' ')}</p>}
    </Card>
  );
}

const MessageText = ({ message: { title, text = [], sections = [] } }: { message: Message }) => (
  <div class="card stack tight">
    <strong>{title}</strong>
    {text.map((paragraph) => (
      <p key={paragraph}>{paragraph}</p>
    ))}
    {sections.map(({ heading, lines }, index) => (
      <div key={index}>
        <p class="soft">{heading}</p>
        <Lines lines={lines} />
      </div>
    ))}
  </div>
);

const STEP_NAMES = { propose: 'Proposal', message: 'Message', model: 'Model' };

export function OutcomeCard({ outcome, isPreview }: { outcome: StepOutcome; isPreview?: boolean }) {
  const { type, status, detail, changes = [], leftOut = [], actionIds = [], message, answer, tokens } = outcome;
  const actions = (
    <>
      {actionIds.map((id) => (
        <LinkButton key={id} href={`/actions/${id}`}>
          Open the proposal
        </LinkButton>
      ))}
      {!(isPreview && status === 'done') && <RunBadge status={status} />}
    </>
  );
  return (
    <Card
      title={STEP_NAMES[type]}
      description={tokens ? `${detail} It used ${plural(tokens, 'token')}.` : detail}
      actions={actions}
    >
      <Lines lines={changes} />
      <Warnings lines={leftOut} />
      {answer && <AgentWords caption="The model's answer. Countersign has not checked it.">{answer}</AgentWords>}
      {message && <MessageText message={message} />}
    </Card>
  );
}

export function ReplayResult({ replay: { changes, messages, afterPausing, notes, days } }: { replay: Replay }) {
  const count = (
    label: string,
    of: 'matched' | 'changes' | 'inCooldown' | 'overCap' | 'messages',
  ): Column<Replay['days'][number]> => ({
    label,
    kind: 'numeric',
    cell: (day) => grouped(day[of]),
  });
  return (
    <>
      <Stats>
        <Stat term="Changes it would have proposed">{grouped(changes)}</Stat>
        <Stat term="Messages it would have sent">{grouped(messages)}</Stat>
        {afterPausing.map(({ currency, resultKind, paused, spendAfterwards, resultsAfterwards }) => (
          <Stat
            key={currency + resultKind}
            term={`Spent later by the ${grouped(paused)} paused`}
            note={
              resultsAfterwards === null
                ? 'Their results are not measured'
                : `For ${grouped(resultsAfterwards)} ${labelOf(resultKind)}`
            }
          >
            {majorMoney(spendAfterwards, currency)}
          </Stat>
        ))}
      </Stats>
      <Card>
        <Bars
          title="Rows that met the conditions"
          points={days.map(({ day, matched, changes }) => ({
            label: shortDay(day),
            value: matched,
            strong: changes > 0,
          }))}
        />
        <Table
          label="Days with a match"
          rows={days.filter(({ matched, messages, incomplete }) => matched + messages > 0 || incomplete)}
          empty={<p>Nothing met the conditions on any of these days.</p>}
          columns={[
            {
              label: 'Day',
              cell: ({ day, examples, incomplete }) => (
                <Named note={<Lines lines={[...examples, ...(incomplete ? ['Some data is missing.'] : [])]} />}>
                  {shortDay(day)}
                </Named>
              ),
            },
            count('Matched', 'matched'),
            count('Proposed', 'changes'),
            count('In cooldown', 'inCooldown'),
            count('Over the cap', 'overCap'),
            count('Messages', 'messages'),
          ]}
        />
        <p class="soft">{notes.join(' ')}</p>
      </Card>
    </>
  );
}
