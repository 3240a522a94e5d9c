import { runsWorkspace } from '../../../domain/access/principal.js';
import { useFrame, workspacePath } from '../frame.js';
import type { MemberWorkspace, Visitor } from '../session.js';
import { Button, Form } from './forms.js';
import { Icon, type IconName } from './icons.js';

interface Place {
  path: string;
  label: string;
  icon: IconName;
  isFor?(workspace: MemberWorkspace): boolean;
}

const GROUPS: { title?: string; places: Place[] }[] = [
  {
    places: [
      { path: '', label: 'Inbox', icon: 'inbox' },
      { path: '/history', label: 'History', icon: 'history' },
      { path: '/accounts', label: 'Ad accounts', icon: 'accounts' },
      { path: '/launches', label: 'Launches', icon: 'launch' },
      { path: '/signals', label: 'Signals', icon: 'signal' },
      { path: '/automations', label: 'Automations', icon: 'automation' },
    ],
  },
  {
    title: 'Settings',
    places: [
      { path: '/integrations', label: 'Integrations', icon: 'plug' },
      { path: '/connections', label: 'Clients and keys', icon: 'key' },
      { path: '/channels', label: 'Channels', icon: 'channel' },
      { path: '/policy', label: 'Policy', icon: 'shield' },
      { path: '/standard', label: 'Findings standard', icon: 'sliders' },
      { path: '/members', label: 'Members', icon: 'people', isFor: runsWorkspace },
    ],
  },
  {
    title: 'Help',
    places: [
      { path: '/start', label: 'Get started', icon: 'flag' },
      { path: '/tools', label: 'Tool catalogue', icon: 'book' },
    ],
  },
];

export const Brand = () => (
  <a class="brand" href="/">
    <Icon name="signature" />
    Countersign
  </a>
);

export function Navigation({ visitor, workspace }: { visitor: Visitor; workspace: MemberWorkspace }) {
  const { path } = useFrame();
  // A proposal's page has an address of its own, and belongs to the inbox.
  const section = path === '/account' ? undefined : (/^\/workspaces\/[^/]+(\/[^/]+)/.exec(path)?.[1] ?? '');
  return (
    <>
      <header class="topbar">
        <Brand />
        <span class="soft">{workspace.name}</span>
        <button type="button" class="quiet" popovertarget="menu" aria-label="Menu">
          <Icon name="menu" />
        </button>
      </header>
      <aside id="menu" class="sidebar" popover="auto" aria-label="Menu">
        <Brand />
        <Switcher workspaces={visitor.workspaces} current={workspace} />
        <nav aria-label="Pages">
          {GROUPS.map(({ title, places }) => (
            <div key={title}>
              {title && <p>{title}</p>}
              <ul>
                {places
                  .filter(({ isFor }) => isFor?.(workspace) ?? true)
                  .map((place) => (
                    <li key={place.path}>
                      <a
                        href={workspacePath(workspace, place.path)}
                        aria-current={place.path === section ? 'page' : undefined}
                      >
                        <Icon name={place.icon} />
                        {place.label}
                        {place.path === '' && <Waiting count={workspace.waiting} />}
                      </a>
                    </li>
                  ))}
              </ul>
            </div>
          ))}
        </nav>
        <Person visitor={visitor} />
      </aside>
    </>
  );
}

const Waiting = ({ count }: { count: number }) =>
  count > 0 ? (
    <span class="count">
      {count > 99 ? '99+' : count}
      <span class="unseen"> waiting</span>
    </span>
  ) : null;

const Switcher = ({ workspaces, current }: { workspaces: MemberWorkspace[]; current: MemberWorkspace }) => (
  <details class="switcher">
    <summary>
      <span>
        <strong>{current.name}</strong>
        <span class="soft">Workspace · {current.role}</span>
      </span>
      <Icon name="unfold" />
    </summary>
    <ul>
      {workspaces.map((workspace) => (
        <li key={workspace.id}>
          <a href={workspacePath(workspace)} aria-current={workspace === current ? 'true' : undefined}>
            {workspace.name}
            <Waiting count={workspace.waiting} />
          </a>
        </li>
      ))}
    </ul>
  </details>
);

export const Person = ({ visitor }: { visitor: Visitor }) => (
  <div class="person">
    <a href="/account">{visitor.email}</a>
    <Form action="/sign-out">
      <Button look="quiet" icon="leave" label="Sign out" />
    </Form>
  </div>
);
