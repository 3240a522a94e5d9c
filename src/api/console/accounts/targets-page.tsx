import type { AdAccount } from '../../../domain/access/account.js';
import { toMajor } from '../../../domain/money.js';
import { RESULT_NOUNS } from '../../../domain/reporting/figures.js';
import { type Client, TARGET_RESULTS } from '../../../domain/reporting/targets.js';
import { plural } from '../../../domain/text.js';
import { termsOf } from '../../../providers/catalogue.js';
import {
  Action,
  Badge,
  Button,
  Buttons,
  Card,
  Choices,
  Disclosure,
  Field,
  Fields,
  Form,
  grouped,
  inWords,
  Meter,
  majorMoney,
  Named,
  Notice,
  Pager,
  Select,
  Stat,
  Stats,
  shortDay,
  Table,
  type Tone,
} from '../ui/index.js';
import { AccountsFrame, NoAccounts } from './page.js';
import type { Targets } from './routes.js';

const VERDICTS: Record<string, [Tone, string]> = {
  over: ['bad', 'Over budget'],
  on_track: ['good', 'On track'],
  under: ['warn', 'Underspending'],
  unknown: ['plain', 'Pace unknown'],
  meeting: ['good', 'Meeting target'],
  missing: ['bad', 'Missing target'],
  not_enough_data: ['plain', 'Too early to judge'],
};
const MOST_PROBLEMS = 12;

function Verdict({ of }: { of: string | undefined }) {
  const [tone, words] = VERDICTS[of ?? ''] ?? [];
  return words ? <Badge tone={tone}>{words}</Badge> : null;
}

export function TargetsPage({ visit, accounts, pacing, listed, clients, sources }: Targets) {
  const problems = [...pacing.unread.map(({ account, reason }) => ({ account, detail: reason })), ...pacing.problems];
  const taken = new Set(clients.flatMap(({ accountIds }) => accountIds));
  const free = accounts.filter(({ id }) => !taken.has(id));
  const shown = clients.filter(({ name }) => listed.rows.some(({ client }) => client === name));
  return (
    <AccountsFrame visit={visit}>
      {pacing.totals.length > 0 && (
        <Stats>
          {pacing.totals.map(({ currency, spend, projectedSpend, accountCount }) => (
            <Stat
              key={currency}
              term={`This month, ${plural(accountCount, 'account')}`}
              note={`Heading for ${majorMoney(projectedSpend, currency)}`}
            >
              {spend === undefined ? 'Nothing reported' : majorMoney(spend, currency)}
            </Stat>
          ))}
        </Stats>
      )}
      <Card>
        <Table
          label="Pacing"
          rows={listed.rows}
          empty={<NoAccounts visit={visit} />}
          columns={[
            {
              label: 'Client',
              cell: ({ client, through, partial }) => (
                <Named note={through && `Through ${shortDay(through)}${partial ? ', some accounts only' : ''}`}>
                  {client}
                </Named>
              ),
            },
            {
              label: 'Spent',
              kind: 'numeric',
              cell: ({ spend, currency }) => (spend === undefined ? 'Nothing reported' : majorMoney(spend, currency)),
            },
            {
              label: 'Heading for',
              cell: ({ projectedSpend, monthlyBudget, currency, pace }) =>
                projectedSpend !== undefined && (
                  <div class="stack tight">
                    <span>
                      {majorMoney(projectedSpend, currency)}{' '}
                      {monthlyBudget && <span class="soft">of {majorMoney(monthlyBudget, currency)}</span>}{' '}
                      <Verdict of={pace} />
                    </span>
                    {monthlyBudget && (
                      <Meter
                        label="Projected share of the monthly budget"
                        share={projectedSpend / monthlyBudget}
                        tone={pace === 'over' ? 'bad' : undefined}
                      />
                    )}
                  </div>
                ),
            },
            {
              label: 'Results',
              cell: ({ results, resultKind, cpa, roas, currency, againstTarget }) =>
                results !== undefined && (
                  <>
                    {grouped(results)} {RESULT_NOUNS[resultKind]} <Verdict of={againstTarget} />
                    <div class="soft">
                      {[cpa && `${majorMoney(cpa, currency)} each`, roas && `ROAS ${roas}`].filter(Boolean).join(' · ')}
                    </div>
                  </>
                ),
            },
          ]}
        />
      </Card>
      <Pager {...listed} />
      {problems.length > 0 && (
        <Notice tone="warn">
          {problems.slice(0, MOST_PROBLEMS).map(({ account, detail }) => (
            <p key={account + detail}>
              <strong>{account}:</strong> {detail}
            </p>
          ))}
          {problems.length > MOST_PROBLEMS && (
            <p>And {problems.length - MOST_PROBLEMS} more, which pacing_review lists.</p>
          )}
        </Notice>
      )}
      {visit.is('workspace_admin') && accounts.length > 0 && (
        <Card
          title="Targets"
          description="A client is one or more accounts in one currency. Policy blocks increases that would take it past its monthly budget."
        >
          <div class="stack tight">
            {shown.map((client) => (
              <Disclosure key={client.id} summary={client.name} form={{ name: 'targets', id: client.id }}>
                <TargetsForm
                  sources={sources}
                  client={client}
                  accounts={accounts.filter(({ id }) => client.accountIds.includes(id) || !taken.has(id))}
                />
                <Action
                  name="delete"
                  id={client.name}
                  look="danger"
                  confirm={{
                    title: `Remove the targets of ${client.name}?`,
                    body: 'Its monthly budget will no longer limit proposals.',
                    button: 'Remove them',
                  }}
                >
                  Remove the targets
                </Action>
              </Disclosure>
            ))}
            {free.length > 0 && (
              <Disclosure summary="Add a client" form={{ name: 'targets', id: 'new' }}>
                <TargetsForm sources={sources} accounts={free} />
              </Disclosure>
            )}
          </div>
        </Card>
      )}
    </AccountsFrame>
  );
}

function TargetsForm({
  client,
  accounts,
  sources,
}: {
  client?: Client;
  accounts: AdAccount[];
  sources: Targets['sources'];
}) {
  const offered = sources.filter(({ clientId }) => !clientId || clientId === client?.id);
  const inCurrency = `In ${client?.currency ?? "the accounts' currency"}. Blank for none.`;
  const kinds = TARGET_RESULTS.map((kind) => ({ value: kind, label: inWords(kind) }));
  return (
    <Form name="targets" id={client?.id ?? 'new'}>
      {client ? (
        <input type="hidden" name="client" value={client.name} />
      ) : (
        <Field name="client" label="Name" maxLength={100} required />
      )}
      <Fields>
        <Field
          type="number"
          name="monthlyBudget"
          label="Monthly budget"
          hint={inCurrency}
          min={0}
          value={client?.monthlyBudget && toMajor(client.monthlyBudget)}
        />
        <Field
          type="number"
          name="targetCpa"
          label="Target cost per result"
          hint={inCurrency}
          min={0}
          value={client?.targetCpa && toMajor(client.targetCpa)}
        />
        <Select
          name="resultKind"
          label="A result is one of its"
          value={client?.resultKind}
          options={client ? kinds : [{ value: '', label: 'Whatever the accounts report' }, ...kinds]}
        />
        <Field
          type="number"
          name="targetRoas"
          label="Target return on ad spend"
          hint="3 is 300%. Blank for none."
          min={0}
          value={client?.targetRoas}
        />
      </Fields>
      <Choices
        name="accountIds"
        label="Ad accounts"
        many
        chosen={client?.accountIds}
        options={accounts.map(({ id, name, currency }) => ({ value: id, label: `${name} (${currency})` }))}
      />
      {offered.length > 0 && (
        <Choices
          name="connectionIds"
          label="Its stores and other sources"
          hint="Members who have all of its accounts can then read them."
          many
          chosen={offered.filter(({ clientId }) => clientId).map(({ connectionId }) => connectionId)}
          options={offered.map(({ connectionId, name, provider }) => ({
            value: connectionId,
            label: `${name} (${termsOf(provider).name})`,
          }))}
        />
      )}
      <Buttons>
        <Button look="primary">Save the targets</Button>
      </Buttons>
    </Form>
  );
}
