import { isAdmin } from '../../../domain/access/principal.js';
import type { SplitTest } from '../../../domain/campaigns/split-test.js';
import { exponentOf, formatMoney, fromMajor } from '../../../domain/money.js';
import { RESULT_NOUNS } from '../../../domain/reporting/figures.js';
import type { Interval } from '../../../domain/reporting/intervals.js';
import { plural } from '../../../domain/text.js';
import { platformNameOf, type resultOf, type TestResult } from '../../../services/campaigns/split-tests/result.js';
import { canLaunch, type TestState } from '../../../services/campaigns/split-tests/state.js';
import type { MemberWorkspace } from '../session.js';
import {
  Badge,
  Button,
  Buttons,
  Card,
  Fact,
  Facts,
  Form,
  inWords,
  Notice,
  Page,
  StatusBadge,
  Time,
} from '../ui/index.js';

interface SplitTestProps {
  workspace: MemberWorkspace;
  state: TestState;
  read: Awaited<ReturnType<typeof resultOf>>;
}

const metricName = ({ metric, resultKind }: SplitTest) =>
  metric === 'cpa' ? `Cost per ${RESULT_NOUNS[resultKind].slice(0, -1)}` : 'Conversion rate';

export function SplitTestPage({ workspace, state, read }: SplitTestProps) {
  const { proposal, test, stage, variants, launches, study } = state;
  const result = read && 'verdict' in read ? read : undefined;
  return (
    <Page
      title={`Split test: ${test.name}`}
      badge={<Badge tone={stage === 'not_created' ? 'bad' : study ? 'good' : 'warn'}>{inWords(stage)}</Badge>}
      description={state.message}
    >
      {read && 'unavailable' in read && <Notice tone="bad">{read.unavailable}</Notice>}
      {result && <Notice tone={result.verdict === 'winner' ? 'good' : 'warn'}>{result.answer}</Notice>}
      {canLaunch(state) && isAdmin(workspace.role) && (
        <Form name="launch">
          <Buttons>
            <Button look="primary">{study ? 'Review switching on the rest' : 'Review the launch'}</Button>
            <span class="soft">You see what would start to spend before you approve.</span>
          </Buttons>
        </Form>
      )}
      <Card>
        <Facts>
          <Fact term="Ad account">{proposal.plan.rows[0]?.account.name}</Fact>
          <Fact term="Tested">{inWords(test.variable)}</Fact>
          <Fact term="Judged by">{metricName(test)}</Fact>
          <Fact term={study ? 'End' : 'Length'}>
            {study ? <Time at={study.endAt} /> : plural(test.durationDays, 'day')}
          </Fact>
        </Facts>
      </Card>
      {variants.map(({ label, name, share, change, parts }, index) => (
        <Card
          key={label}
          title={`${label}: ${name}`}
          description={[share && `${share}% of the audience`, parts[0]?.id ?? result?.entityIds[index]]
            .filter(Boolean)
            .join(' · ')}
          actions={result?.winner === index && <Badge tone="good">Winner</Badge>}
        >
          <p>{change}</p>
          {result?.period && <Figures test={test} result={result} index={index} />}
        </Card>
      ))}
      {result?.period && (
        <ul class="soft">
          <li>{`Whole days of the account, from ${result.period.from} to ${result.period.to}, as ${platformNameOf(state)} reports them now.`}</li>
          <li>
            A variant's own range is its 95% interval. The range against A is wider: it allows for every pair of
            variants, and for looking each day.
          </li>
        </ul>
      )}
      {result?.caveats.map((caveat) => (
        <Notice key={caveat} tone="warn">
          {caveat}
        </Notice>
      ))}
      <Card title="Approvals">
        <ul>
          <li>
            <a href={`/actions/${proposal.id}`}>Creating the variants</a>
          </li>
          {launches.map(({ id, status }) => (
            <li key={id}>
              <a href={`/actions/${id}`}>Launching the test</a> <StatusBadge state={status} />
            </li>
          ))}
        </ul>
      </Card>
    </Page>
  );
}

function Figures({ test, result, index }: { test: SplitTest; result: TestResult; index: number }) {
  const tally = result.tallies[index];
  if (!tally) return <p class="soft">{platformNameOf({ test })} reports nothing for it.</p>;
  const { value, againstA } = result.variants[index] ?? {};
  const money = (amount: number) =>
    formatMoney(fromMajor(Number(amount.toFixed(exponentOf(result.currency)))), result.currency);
  const percent = (share: number) => `${(share * 100).toFixed(2)}%`;
  const change = (times: number) => `${times >= 1 ? '+' : ''}${Math.round((times - 1) * 100)}%`;
  return (
    <Facts>
      <Fact term="Spent">{money(tally.spend)}</Fact>
      <Fact term={inWords(RESULT_NOUNS[test.resultKind])}>
        {tally.results}
        {test.resultKind !== 'linkClicks' && <div class="soft">from {plural(tally.linkClicks, 'link click')}</div>}
      </Fact>
      <Fact term={metricName(test)}>
        <Range range={value} write={test.metric === 'cpa' ? money : percent} />
      </Fact>
      <Fact term={`${test.metric === 'cpa' ? 'Cost' : 'Rate'} against A`}>
        {index === 0 ? 'The baseline' : <Range range={againstA} write={change} />}
      </Fact>
    </Facts>
  );
}

function Range({ range, write }: { range: Interval | null | undefined; write(value: number): string }) {
  if (!range) return <>Not known</>;
  const { value, low, high } = range;
  return (
    <>
      <strong>{Number.isFinite(value) ? write(value) : 'Not known'}</strong>
      <div class="soft">{Number.isFinite(high) ? `${write(low)} to ${write(high)}` : `at least ${write(low)}`}</div>
    </>
  );
}
