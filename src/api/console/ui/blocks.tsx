import type { ComponentChildren } from 'preact';
import type { Tone } from './badges.js';
import { Icon, type IconName } from './icons.js';

interface Parent {
  children?: ComponentChildren;
}

interface CardProps extends Parent {
  title?: ComponentChildren;
  description?: ComponentChildren;
  actions?: ComponentChildren;
}

/** Its children are stacked. A `Table` directly inside it runs from edge to edge. */
export function Card({ title, description, actions, children }: CardProps) {
  return (
    <section class="card stack">
      {title && (
        <header>
          <div>
            <h2>{title}</h2>
            {description && <p class="soft">{description}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

export const Notice = ({
  tone,
  role,
  children,
}: Parent & { tone: Exclude<Tone, 'plain'>; role?: 'alert' | 'status' }) => (
  <div class={`notice ${tone}`} role={role}>
    <Icon name={tone} />
    <div>{children}</div>
  </div>
);

/** Says what would be here, and how to get it. */
export const Empty = ({
  icon,
  title,
  actions,
  children,
}: Parent & { icon: IconName; title: string; actions?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={icon} />
    <strong>{title}</strong>
    {children && <p>{children}</p>}
    {actions && <div class="row">{actions}</div>}
  </div>
);

export const Facts = ({ children }: Parent) => <dl class="facts">{children}</dl>;

export const Fact = ({ term, children }: Parent & { term: string }) => (
  <div>
    <dt>{term}</dt>
    <dd>{children}</dd>
  </div>
);

/** A row of headline figures. */
export const Stats = ({ children }: Parent) => <dl class="stats">{children}</dl>;

export const Stat = ({
  term,
  note,
  tone,
  children,
}: Parent & { term: string; note?: ComponentChildren; tone?: Tone }) => (
  <div class="card">
    <dt>{term}</dt>
    <dd class={`figure ${tone ?? ''}`}>{children}</dd>
    {note && <dd class="soft">{note}</dd>}
  </div>
);

/** Words that a model wrote, set apart so that nobody takes them for ours. */
export const AgentWords = ({
  caption = "The agent's reason, in its own words. Countersign has not checked it.",
  children,
}: Parent & { caption?: string }) => (
  <figure class="quote">
    <figcaption>
      <Icon name="agent" />
      {caption}
    </figcaption>
    <blockquote>{children}</blockquote>
  </figure>
);

export const Copyable = ({ text }: { text: string }) => (
  <div class="copyable">
    <pre>
      <code>{text}</code>
    </pre>
    <button type="button" data-copy hidden>
      Copy
    </button>
  </div>
);

export const Tabs = ({ label, tabs }: { label: string; tabs: { href: string; label: string; current: boolean }[] }) => (
  <nav class="tabs" aria-label={label}>
    {tabs.map((tab) => (
      <a key={tab.href} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
        {tab.label}
      </a>
    ))}
  </nav>
);

/** Our own sentences write a command between backticks. */
export const Marked = ({ text = '' }: { text?: string }) => (
  <>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);
