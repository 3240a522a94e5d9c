import type { PlanRow } from '../../../domain/changes/plan.js';
import { showTime } from '../../../domain/changes/schedule.js';
import { groupBy, unique } from '../../../domain/collections.js';
import { abridged } from '../../../domain/text.js';
import { Ago, Card, LinkButton, Named, Notice, StatusBadge, Table } from '../ui/index.js';
import type { Review } from './read.js';

const When = ({ at, row }: { at: string; row: PlanRow }) => (
  <Named note={<Ago at={at} />}>{showTime(at, row.timeZone ?? 'UTC')}</Named>
);

/** When a scheduled change is applied and put back, on each account's clock, and what has become of its revert. */
export function Schedule({ view: { proposal, revert, alert } }: Review) {
  const { rows, undoes } = proposal.plan;
  const timed = rows.filter((row) => row.notBefore || row.revert);
  const clocks = [...groupBy(timed, (row) => `${row.timeZone} ${row.notBefore}`).values()].flatMap((group) =>
    group[0] ? { row: group[0], names: unique(group.map(({ account }) => account.name)) } : [],
  );
  if (clocks.length === 0) return null;
  const reverts = timed.some((row) => row.revert);
  const terms = reverts
    ? 'One approval covers both. Each is checked again when its time comes, and can be withdrawn until then.'
    : `It is checked again when its time comes, and can be withdrawn until then${undoes ? ' by someone who could approve the change, which then stays for good' : ''}.`;
  return (
    <>
      {alert && (
        <Notice tone="bad" role="alert">
          {alert.message}
        </Notice>
      )}
      <Card
        title="Schedule"
        description={terms}
        actions={
          revert && (
            <>
              <StatusBadge state={revert.status} />
              <LinkButton href={`/actions/${revert.actionId}`}>Open the revert</LinkButton>
            </>
          )
        }
      >
        <Table
          label="Schedule"
          rows={clocks}
          columns={[
            { label: 'Account', cell: ({ names }) => abridged(names, 3) },
            {
              label: undoes ? 'Put back' : 'Applied',
              cell: ({ row }) => (row.notBefore ? <When at={row.notBefore} row={row} /> : 'On approval'),
            },
            reverts && {
              label: 'Put back',
              cell: ({ row }) => row.revert?.notBefore && <When at={row.revert.notBefore} row={row} />,
            },
          ]}
        />
      </Card>
    </>
  );
}
