import { groupBy, unique } from '../../../domain/collections.js';
import { toJsonSchema } from '../../../mcp/argument-schemas.js';
import { ROLE_NAMES } from '../../../mcp/authority.js';
import { inputRows } from '../../../mcp/input-rows.js';
import type { Access, Tool } from '../../../mcp/tool.js';
import { withQuery } from '../frame.js';
import {
  Badge,
  Button,
  Card,
  Empty,
  Field,
  Filters,
  inWords,
  Marked,
  Page,
  Table,
  Tabs,
  type Tone,
} from '../ui/index.js';
import type { Visit } from '../visit.js';

const EFFECTS: Record<Access['effect'], [Tone, string]> = {
  read: ['plain', 'Reads'],
  change: ['info', 'Acts at once'],
  proposal: ['warn', 'Proposes'],
};

const Effect = ({ effect }: Pick<Access, 'effect'>) => <Badge tone={EFFECTS[effect][0]}>{EFFECTS[effect][1]}</Badge>;

const Effects = ({ tool }: { tool: Tool }) => (
  <span class="row">
    {unique(Object.values(tool.operations).map(({ effect }) => effect)).map((effect) => (
      <Effect key={effect} effect={effect} />
    ))}
  </span>
);

export function CataloguePage({ visit, tools }: { visit: Visit; tools: Tool[] }) {
  const { query, frame } = visit;
  const isAccount = query.get('catalogue') === 'account';
  return (
    <Page
      title="Tool catalogue"
      description="What a connected agent can call. A tool that proposes changes nothing until a person approves."
    >
      <Tabs
        label="Catalogues"
        tabs={[
          { href: withQuery(frame, { catalogue: undefined }), label: 'For the workspace', current: !isAccount },
          { href: withQuery(frame, { catalogue: 'account' }), label: 'For an account token', current: isAccount },
        ]}
      />
      <Filters>
        {isAccount && <input type="hidden" name="catalogue" value="account" />}
        <Field
          type="search"
          name="q"
          label="Search the tools"
          placeholder="budget, negative keywords, undo"
          value={query.get('q')}
        />
        <Button icon="search">Search</Button>
      </Filters>
      {tools.length === 0 && (
        <Card>
          <Empty icon="search" title="No tool matches">
            Try fewer words, or the other catalogue.
          </Empty>
        </Card>
      )}
      {[...groupBy(tools, ({ area }) => area)].map(([area, own]) => (
        <Card key={area} title={inWords(area)}>
          <ul class="list">
            {own.map((tool) => (
              <li key={tool.name} class="entry">
                <div>
                  <a href={withQuery({ path: visit.path(`/tools/${tool.name}`), query })}>{tool.name}</a>
                  <p class="soft">{tool.description}</p>
                </div>
                <Effects tool={tool} />
              </li>
            ))}
          </ul>
        </Card>
      ))}
    </Page>
  );
}

export const ToolPage = ({ visit, tool }: { visit: Visit; tool: Tool }) => (
  <Page
    title={tool.name}
    description={tool.description}
    back={{ href: withQuery({ path: visit.path('/tools'), query: visit.query }), label: 'Tool catalogue' }}
    badge={<Effects tool={tool} />}
  >
    <Card title="Who may call it">
      <Table
        label="Operations"
        rows={Object.entries(tool.operations)}
        columns={[
          { label: 'Operation', cell: ([name]) => (name === 'call' ? 'Any call' : <code>{name}</code>) },
          { label: 'Effect', cell: ([, { effect }]) => <Effect effect={effect} /> },
          { label: 'Scope', cell: ([, { scope, permissions }]) => (permissions ?? [scope]).join(', ') },
          { label: 'Role', cell: ([, { role }]) => inWords(ROLE_NAMES[role]) },
        ]}
      />
    </Card>
    <Card title="Inputs">
      <Table
        label="Inputs"
        rows={inputRows(toJsonSchema(tool.input))}
        empty={<p class="soft">It takes none.</p>}
        columns={[
          { label: 'Input', cell: ({ name }) => <Marked text={name} /> },
          {
            label: 'Type',
            cell: ({ type, required, preset }) => (
              <Marked
                text={[type, required && 'required', preset && `by default ${preset}`].filter(Boolean).join(', ')}
              />
            ),
          },
          { label: 'Limits', cell: ({ limits }) => <Marked text={limits} /> },
          { label: 'Meaning', cell: ({ description }) => description },
        ]}
      />
    </Card>
  </Page>
);
