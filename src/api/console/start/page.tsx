import type { ComponentChildren } from 'preact';
import { plural } from '../../../domain/text.js';
import { ClientGuide } from '../access/client-guide.js';
import { workspacePath } from '../frame.js';
import { Action, Badge, Buttons, Copyable, Icon, LinkButton, Notice, Page } from '../ui/index.js';
import type { Start } from './routes.js';

const FIRST_QUESTION =
  'Which of my campaigns deserves more budget? Propose the change, and give me the link to approve it.';

interface Step {
  title: string;
  isDone: boolean;
  body: ComponentChildren;
}

export function StartPage(start: Start) {
  const isSandbox = start.visit.workspace.kind === 'sandbox';
  const steps = isSandbox
    ? [connectClient(start), approveChange(start), leaveSandbox(start)]
    : [connectProvider(start), connectClient(start), approveChange(start)];
  const next = steps.find(({ isDone }) => !isDone);
  return (
    <Page
      title="Get started"
      description={
        isSandbox
          ? 'Try the whole job on simulated accounts, then bring your own.'
          : 'Three steps to a first change on your own account.'
      }
      badge={
        <Badge tone={next ? 'plain' : 'good'}>
          {steps.filter(({ isDone }) => isDone).length} of {steps.length} done
        </Badge>
      }
      refreshSeconds={next ? 20 : undefined}
    >
      {!next && (
        <Notice tone="good">
          You are set up. Next, look over the <a href={start.visit.path('/policy')}>policy</a>, and choose{' '}
          <a href={start.visit.path('/channels')}>where approvers are told</a>.
        </Notice>
      )}
      <ol class="stack steps">
        {steps.map((step, index) => (
          <li key={step.title} class="card" aria-current={step === next ? 'step' : undefined}>
            <span class={step.isDone ? 'mark done' : 'mark'}>{step.isDone ? <Icon name="check" /> : index + 1}</span>
            <div class="stack tight">
              <h2>
                {step.title}
                {step.isDone && <span class="unseen"> (done)</span>}
              </h2>
              {step.body}
            </div>
          </li>
        ))}
      </ol>
    </Page>
  );
}

const connectProvider = ({ visit, accounts }: Start): Step => ({
  title: 'Connect an ad platform',
  isDone: accounts.length > 0,
  body:
    accounts.length > 0 ? (
      <p class="soft">
        <a href={visit.path('/accounts')}>{plural(accounts.length, 'ad account')}</a> connected.
      </p>
    ) : visit.is('workspace_admin') ? (
      <>
        <p class="soft">Connecting only reads. Nothing in an account changes until someone approves a proposal.</p>
        <Buttons>
          <Action action={visit.path('/integrations/connect')} id="meta" look="primary">
            Connect Meta
          </Action>
          <Action action={visit.path('/integrations/connect')} id="google_ads">
            Connect Google Ads
          </Action>
        </Buttons>
      </>
    ) : (
      <p class="soft">Ask an owner to connect one, and to give you access to its accounts.</p>
    ),
});

const connectClient = ({ visit, hasClient, mcpUrl }: Start): Step => ({
  title: 'Connect your agent',
  isDone: hasClient,
  body: hasClient ? (
    <p class="soft">
      A client of yours is connected. See it under <a href={visit.path('/connections')}>Clients and keys</a>.
    </p>
  ) : (
    <>
      <p class="soft">
        Add this server to an MCP client, which sends you here to allow it. If it cannot sign in,{' '}
        <a href={visit.path('/connections')}>issue a key</a>.
      </p>
      <ClientGuide mcpUrl={mcpUrl} />
    </>
  ),
});

const approveChange = ({ visit, waiting, approved }: Start): Step => ({
  title: 'Approve a first change',
  isDone: Boolean(approved),
  body: approved ? (
    <p class="soft">
      <a href={`/actions/${approved.id}`}>{approved.title}</a>
    </p>
  ) : waiting ? (
    <>
      <p class="soft">{waiting.title}</p>
      <Buttons>
        <LinkButton href={`/actions/${waiting.id}`} look="primary">
          Review it
        </LinkButton>
      </Buttons>
    </>
  ) : (
    <>
      <p class="soft">Ask your agent something like this:</p>
      <Copyable text={FIRST_QUESTION} />
      {visit.workspace.kind === 'sandbox' && visit.is('proposer') && (
        <Action name="sample">Or propose a sample change</Action>
      )}
    </>
  ),
});

/** The sandbox's sign-in link is printed on every start, so it must never be a way to a real workspace. */
function leaveSandbox({ visit }: Start): Step {
  const own = visit.visitor.workspaces.find(({ kind }) => kind === 'live');
  return {
    title: 'Bring your own accounts',
    isDone: Boolean(own),
    body: own ? (
      <p class="soft">
        Carry on in <a href={workspacePath(own, '/start')}>{own.name}</a>.
      </p>
    ) : (
      <>
        <p class="soft">
          The Sandbox can never hold a real account. Run this where the server runs, with your own address. It prints a
          link that signs you in to the new workspace.
        </p>
        <Copyable text={'npx countersign workspace create "My company" --owner you@example.com'} />
      </>
    ),
  };
}
