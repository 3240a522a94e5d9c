import type { ComponentChildren } from 'preact';
import { type AdAccount, PLATFORM_NAMES } from '../../../domain/access/account.js';
import { formatMoney, sum, toMajor } from '../../../domain/money.js';
import { freshnessNotes } from '../../../services/reporting/account-report.js';
import {
  Action,
  Ago,
  Badge,
  Button,
  Card,
  Empty,
  Field,
  Filters,
  inWords,
  LinkButton,
  Named,
  Page,
  Pager,
  Sparkline,
  Table,
  Tabs,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import type { Accounts } from './routes.js';

const FREEZE_EFFECT =
  'Countersign stops its changes at once, approved ones included. Ads keep running, and pauses still go through.';

/** The heading that the accounts and their pacing share. */
export function AccountsFrame({ visit, children }: { visit: Visit; children: ComponentChildren }) {
  return (
    <Page
      title="Ad accounts"
      description="How fresh each account's figures are, where its month is heading, and whether it may be changed."
      actions={
        visit.is('workspace_admin') && (
          <Freeze visit={visit} name="the workspace" isFrozen={Boolean(visit.workspace.frozenAt)} />
        )
      }
    >
      <Tabs
        label="Views of the accounts"
        tabs={[visit.tab('/accounts', 'Accounts'), visit.tab('/accounts/pacing', 'Pacing and targets')]}
      />
      {children}
    </Page>
  );
}

export const NoAccounts = ({ visit }: { visit: Visit }) => (
  <Empty
    icon="accounts"
    title="No ad account yet"
    actions={
      visit.is('workspace_admin') && (
        <LinkButton href={visit.path('/integrations')} look="primary">
          Connect a platform
        </LinkButton>
      )
    }
  >
    Accounts appear here once Meta or Google Ads is connected, and you have access to them.
  </Empty>
);

function Freeze({ visit, id, name, isFrozen }: { visit: Visit; id?: string; name: string; isFrozen: boolean }) {
  const verb = isFrozen ? 'Unfreeze' : 'Freeze';
  return (
    <Action
      action={visit.path(`/accounts/${verb.toLowerCase()}`)}
      id={id}
      icon={id ? undefined : 'freeze'}
      label={`${verb} ${name}`}
      confirm={isFrozen ? undefined : { title: `Freeze ${name}?`, body: FREEZE_EFFECT, button: 'Freeze it' }}
    >
      {id ? verb : `${verb} ${name}`}
    </Action>
  );
}

function State({ account, now }: { account: AdAccount; now: Date }) {
  if (!account.enabled) return <Badge>Disabled here</Badge>;
  const isBehind = freshnessNotes(account, now).length > 0;
  return (
    <span class="row">
      {account.frozenAt && <Badge tone="info">Frozen</Badge>}
      {account.status !== 'active' && <Badge tone="bad">{inWords(account.status)}</Badge>}
      {account.syncError ? (
        <Badge tone="bad">Sync failed</Badge>
      ) : (
        <Badge tone={isBehind ? 'warn' : 'good'}>
          {!account.syncedAt ? 'First sync' : isBehind ? 'Stale' : 'Fresh'}
        </Badge>
      )}
    </span>
  );
}

function Spend({ account: { trend, currency, name } }: { account: Accounts['rows'][number] }) {
  if (trend.length === 0) return <span class="soft">Nothing reported</span>;
  return (
    <>
      <Sparkline
        label={`Spend by day of ${name}`}
        values={trend.map(({ figures }) => figures && toMajor(figures.spend))}
      />
      <span class="soft amount">
        {formatMoney(sum(trend.map(({ figures }) => BigInt(figures?.spend ?? 0))), currency)}
      </span>
    </>
  );
}

export const AccountsPage = ({ visit, rows, paging, isSearchable }: Accounts) => (
  <AccountsFrame visit={visit}>
    {isSearchable && (
      <Filters>
        <Field type="search" name="q" label="Name or id" value={visit.query.get('q')} />
        <Button>Find</Button>
      </Filters>
    )}
    <Card>
      <Table
        label="Ad accounts"
        rows={rows}
        empty={isSearchable ? <Empty icon="search" title="No account matches" /> : <NoAccounts visit={visit} />}
        columns={[
          {
            label: 'Account',
            cell: ({ name, platform, externalId, timeZone }) => (
              <Named note={`${PLATFORM_NAMES[platform]} · ${externalId} · ${timeZone}`}>{name}</Named>
            ),
          },
          { label: 'Last 14 days', cell: (account) => account.enabled && <Spend account={account} /> },
          {
            label: 'State',
            cell: (account) => (
              <>
                <State account={account} now={visit.frame.now} />
                {account.enabled && account.syncedAt && (
                  <div class="soft">
                    Synced <Ago at={account.syncedAt} />
                  </div>
                )}
                {account.enabled && account.syncError && <div class="fault">{account.syncError}</div>}
              </>
            ),
          },
          visit.is('admin') && {
            label: 'Actions',
            kind: 'controls',
            cell: ({ id, name, enabled, frozenAt }) =>
              enabled ? (
                <>
                  <Action name="sync" id={id} label={`Sync ${name}`}>
                    Sync
                  </Action>
                  <Freeze {...{ visit, id, name }} isFrozen={Boolean(frozenAt)} />
                  <Action
                    name="disable"
                    id={id}
                    look="quiet"
                    label={`Disable ${name}`}
                    confirm={{
                      title: `Disable ${name}?`,
                      body: 'Its syncs stop, its data is hidden and its unsent changes are blocked. No ad is paused.',
                      button: 'Disable it',
                    }}
                  >
                    Disable
                  </Action>
                </>
              ) : (
                <Action name="enable" id={id} label={`Enable ${name}`}>
                  Enable
                </Action>
              ),
          },
        ]}
      />
    </Card>
    <Pager {...paging} />
  </AccountsFrame>
);
