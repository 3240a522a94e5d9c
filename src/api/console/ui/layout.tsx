import type { ComponentChildren } from 'preact';
import { ASSETS, type Script, scriptPath } from '../assets.js';
import { useFrame, withQuery } from '../frame.js';
import { Banners } from './banners.js';
import { Notice } from './blocks.js';
import { Icon } from './icons.js';
import { Brand, Navigation, Person } from './navigation.js';

interface DocumentProps {
  title: string;
  /** For a page that waits for something. */
  refreshSeconds?: number;
  scripts?: Script[];
  children: ComponentChildren;
}

function Document({ title, refreshSeconds, scripts = [], children }: DocumentProps) {
  // Reloading the answer to a form would send the form again.
  const frame = useFrame();
  const refresh = frame.method === 'GET' ? refreshSeconds : undefined;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Countersign`}</title>
        <link rel="icon" href={ASSETS.icon.path} />
        <link rel="preload" href={ASSETS.latin.path} as="font" crossorigin="anonymous" />
        <link rel="stylesheet" href={ASSETS.styles.path} />
        {(['enhance', ...scripts] as const).map((name) => (
          <script key={name} type="module" src={scriptPath(name)} />
        ))}
      </head>
      <body data-refresh={refresh} data-address={frame.answersForm && withQuery(frame)}>
        {children}
      </body>
    </html>
  );
}

/** How the last form went. */
function Outcome() {
  const { flash, refused } = useFrame();
  if (refused)
    return (
      <Notice tone="bad" role="alert">
        {refused.message}
      </Notice>
    );
  return flash ? (
    <Notice tone="good" role="status">
      {flash}
    </Notice>
  ) : null;
}

interface PageProps extends DocumentProps {
  description?: ComponentChildren;
  /** Above the title: where the page belongs, and the state of what it shows. */
  back?: { href: string; label: string };
  badge?: ComponentChildren;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
}

/** A page with the navigation. Its children are stacked, with a gap between them. */
export function Page({ description, back, badge, actions, children, ...document }: PageProps) {
  const { visitor, workspace } = useFrame();
  if (!visitor || !workspace) return <LonePage {...document}>{children}</LonePage>;
  return (
    <Document {...document}>
      <a class="skip" href="#content">
        Skip to content
      </a>
      <div class="shell">
        <Navigation visitor={visitor} workspace={workspace} />
        <div>
          <Banners sandbox={workspace.kind === 'sandbox'} />
          <main id="content" class="stack" tabIndex={-1}>
            <div class="heading">
              <div>
                {(back || badge) && (
                  <div class="row">
                    {back && (
                      <a class="back" href={back.href}>
                        <Icon name="left" />
                        {back.label}
                      </a>
                    )}
                    {badge}
                  </div>
                )}
                <h1>{document.title}</h1>
                {description && <p>{description}</p>}
              </div>
              {actions && <div class="row">{actions}</div>}
            </div>
            <Outcome />
            {children}
          </main>
        </div>
      </div>
    </Document>
  );
}

/** One card and no navigation, for a step that someone was sent to. */
export function LonePage({ sandbox, children, ...document }: DocumentProps & { sandbox?: boolean }) {
  const { visitor } = useFrame();
  const onlySandbox = visitor?.workspaces.length === 1 && visitor.workspaces[0]?.kind === 'sandbox';
  return (
    <Document {...document}>
      <Banners sandbox={sandbox ?? onlySandbox} />
      <main class="stack alone">
        <Brand />
        <div class="card stack">
          <h1>{document.title}</h1>
          <Outcome />
          {children}
        </div>
        {visitor && <Person visitor={visitor} />}
      </main>
    </Document>
  );
}
