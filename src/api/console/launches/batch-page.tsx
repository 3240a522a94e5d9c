import type { z } from 'zod';
import type { ProposalStatus } from '../../../domain/changes/status.js';
import { type BatchStatus, isOpen } from '../../../domain/launcher/status.js';
import { plural } from '../../../domain/text.js';
import type { batchReport } from '../../../mcp/tools/launcher/shapes.js';
import { canPrepareAgain } from '../../../services/changes/prepare-again.js';
import { withQuery } from '../frame.js';
import {
  Action,
  Badge,
  Buttons,
  Card,
  inWords,
  LinkButton,
  Named,
  NextTry,
  Notice,
  Page,
  Stat,
  Stats,
  Table,
  toneOf,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { MODE_NAMES } from './pages.js';

type Batch = z.output<typeof batchReport>;

/** In place of those that tell an agent which tool to call. */
const MESSAGES: Partial<Record<BatchStatus, string>> = {
  draft: 'A draft. Nothing is checked or proposed yet.',
  previewed: 'It passes its checks. Proposing it gives you each ad to review.',
  proposing: 'It is being planned.',
  awaiting_approval: 'Nothing has changed yet. Review each proposal below.',
  expired: 'Nobody approved it in time. Nothing was changed.',
  failed: 'No ad was created. Each says why.',
  partial: 'Some ads were created, paused. Each of the others says why not.',
};
const STAGE_NAMES: Record<string, string> = { gated: 'Checks failed', previewed: 'Checks passed' };

const Stage = ({ status }: { status: string }) => (
  <Badge tone={status === 'gated' ? 'bad' : toneOf(status as ProposalStatus)}>
    {STAGE_NAMES[status] ?? inWords(status)}
  </Badge>
);

const placeOf = ({ row, index }: { row?: number; index: number }) =>
  row === undefined ? `Item ${index + 1}` : `Row ${row}`;

export function BatchPage({ visit, batch }: { visit: Visit; batch: Batch }) {
  const { status, gate, provenance, nextCursor } = batch;
  const proposed = batch.sub_batches.filter(({ attempts }) => attempts > 0);
  return (
    <Page
      title={provenance?.filename ?? `A batch of ${plural(batch.item_count, 'ad')}`}
      description={MESSAGES[status] ?? batch.message}
      back={{ href: visit.path('/launches/batches'), label: 'Batches' }}
      badge={<Stage status={status} />}
      actions={visit.is('proposer') && <Controls status={status} isProposed={proposed.length > 0} />}
      refreshSeconds={status === 'proposing' ? 1 : isOpen(status) ? 10 : undefined}
    >
      <Stats>
        <Stat term="Ads" note={plural(batch.media_count, 'file')}>
          {batch.item_count}
        </Stat>
        <Stat term="New ad sets" note={MODE_NAMES[batch.mode]}>
          {batch.partition_count}
        </Stat>
        <Stat
          term="Rows left out"
          tone={batch.rejected_count > 0 ? 'warn' : undefined}
          note={
            provenance?.ignored_columns.length
              ? `Columns not read: ${provenance.ignored_columns.join(', ')}`
              : undefined
          }
        >
          {batch.rejected_count}
        </Stat>
      </Stats>
      {gate.checks.flatMap(({ name, reasons }) =>
        reasons.map(({ message }) => (
          <Notice key={message} tone="bad">
            <strong>{inWords(name)}:</strong> {message}
          </Notice>
        )),
      )}
      {proposed.length > 0 && (
        <Card title="Proposals">
          <Table
            label="Proposals"
            rows={proposed}
            columns={[
              {
                label: 'Part',
                cell: ({ number, item_count, waiting_for: wait }) => (
                  <Named
                    note={
                      wait && (
                        <>
                          {wait.message}
                          <NextTry at={wait.until} />
                        </>
                      )
                    }
                  >{`Part ${number}, ${plural(item_count, 'ad')}`}</Named>
                ),
              },
              { label: 'State', cell: (part) => <Stage status={part.status} /> },
              {
                label: 'Open',
                kind: 'controls',
                cell: ({ proposal }) =>
                  proposal && (
                    <LinkButton
                      href={`/actions/${proposal.actionId}`}
                      look={proposal.status === 'awaiting_approval' ? 'primary' : undefined}
                    >
                      {proposal.status === 'awaiting_approval' ? 'Review' : 'Open'}
                    </LinkButton>
                  ),
              },
            ]}
          />
        </Card>
      )}
      {batch.rejected.length > 0 && (
        <Card title="Left out">
          <Table
            label="Left out"
            rows={batch.rejected}
            columns={[
              { label: 'Where', cell: (row) => <span class="amount">{placeOf(row)}</span> },
              { label: 'Why', cell: ({ message }) => message },
            ]}
          />
        </Card>
      )}
      {batch.items.length > 0 && (
        <Card title="Ads">
          <Table
            label="Ads"
            rows={batch.items}
            columns={[
              {
                label: 'Ad',
                cell: (item) => (
                  <Named note={[placeOf(item), item.ad_id].filter(Boolean).join(' · ')}>{item.name}</Named>
                ),
              },
              { label: 'Files', cell: ({ media }) => media.map(({ name }) => name).join(', ') },
              {
                label: 'Ad set',
                cell: ({ partition }) =>
                  batch.partitions.find(({ number }) => number === partition)?.name ?? 'Its source',
              },
              {
                label: 'State',
                cell: (item) => (
                  <>
                    <Stage status={item.status} />
                    {item.failure && <p class="fault">{item.failure.message}</p>}
                  </>
                ),
              },
            ]}
          />
        </Card>
      )}
      {(nextCursor || visit.query.has('after')) && (
        <Buttons>
          {visit.query.has('after') && <LinkButton href={visit.frame.path}>First page</LinkButton>}
          {nextCursor && <LinkButton href={withQuery(visit.frame, { after: nextCursor })}>Next</LinkButton>}
        </Buttons>
      )}
    </Page>
  );
}

function Controls({ status, isProposed }: { status: BatchStatus; isProposed: boolean }) {
  if (!isProposed)
    return (
      <>
        <Action name="check">Run the checks</Action>
        <Action name="propose" look="primary">
          Propose the ads
        </Action>
      </>
    );
  const isIncomplete =
    canPrepareAgain(status as ProposalStatus) || ['gated', 'previewed', 'declined', 'withdrawn'].includes(status);
  return isIncomplete ? (
    <Action name="propose" values={{ retry: 'yes' }} look="primary">
      Propose what is missing
    </Action>
  ) : null;
}
