import type { NegativeImpact } from '../../../domain/reporting/search-terms/impact.js';
import { plural } from '../../../domain/text.js';
import { Card, grouped, majorMoney, Named, Notice, Table } from '../ui/index.js';

const Rest = ({ count, shown }: { count: number; shown: unknown[] }) =>
  count > shown.length ? <p class="soft">And {grouped(count - shown.length)} more.</p> : null;

/** What a row's new negative keywords would have blocked, and the keywords that they work against. */
export function Negatives({ impact, currency }: { impact: NegativeImpact; currency: string }) {
  const { period, missingDays, termCount, spend, conversions, scopes, negatives, conflicts } = impact;
  return (
    <Card
      title="What the negatives would have blocked"
      description={`From ${period.from} to ${period.to}: ${plural(termCount, 'search term')}, ${majorMoney(spend, currency)} and ${grouped(conversions)} conversions. Google hides rare searches, so there were more.`}
    >
      {missingDays > 0 && (
        <Notice tone="warn">Search terms are not synced for {plural(missingDays, 'day')} of these.</Notice>
      )}
      <Table
        label="Conversions at risk"
        rows={scopes}
        columns={[
          { label: 'In', cell: ({ name }) => name },
          {
            label: 'Conversions blocked',
            kind: 'numeric',
            cell: (scope) => `${grouped(scope.conversions)} of ${grouped(scope.reportedConversions)}`,
          },
          { label: 'Share', kind: 'numeric', cell: ({ percent }) => (percent === null ? 'Unknown' : `${percent}%`) },
          { label: 'Cut off lately', kind: 'numeric', cell: ({ earlierPercent = 0 }) => `${earlierPercent}%` },
        ]}
      />
      <Table
        label="By negative"
        rows={negatives}
        columns={[
          { label: 'Negative', cell: ({ negative, examples }) => <Named note={examples.join(', ')}>{negative}</Named> },
          { label: 'Terms', kind: 'numeric', cell: ({ termCount }) => grouped(termCount) },
          { label: 'Spend', kind: 'numeric', cell: ({ spend }) => majorMoney(spend, currency) },
          { label: 'Conversions', kind: 'numeric', cell: ({ conversions }) => grouped(conversions) },
        ]}
      />
      <Rest count={impact.negativeCount} shown={negatives} />
      {conflicts.length > 0 && <Notice tone="warn">They block searches for the account's own keywords.</Notice>}
      <Table
        label="Conflicts"
        rows={conflicts}
        columns={[
          { label: 'Keyword', cell: ({ keyword, adGroup }) => <Named note={adGroup}>{keyword}</Named> },
          { label: 'Blocked by', cell: ({ negative }) => negative },
        ]}
      />
      <Rest count={impact.conflictCount} shown={conflicts} />
    </Card>
  );
}
