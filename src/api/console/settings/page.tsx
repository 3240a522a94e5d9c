import { groupBy } from '../../../domain/collections.js';
import type { Layers } from '../../../domain/layered-settings.js';
import { RULES } from '../../../domain/reporting/findings/review.js';
import type { JsonSchema } from '../../../mcp/arguments.js';
import {
  Badge,
  Button,
  Card,
  Disclosure,
  Fact,
  Facts,
  Field,
  Fields,
  Filters,
  Form,
  inWords,
  Notice,
  Page,
  Select,
  Table,
  TextArea,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import type { SettingsKind } from './routes.js';
import type { Term } from './terms.js';

/** An empty list, as opposed to a blank, which inherits. */
export const NONE = 'none';

const LONG_VALUE = 30;

interface SettingsProps {
  visit: Visit;
  kind: SettingsKind;
  layers: Layers<Record<string, unknown>>;
  account?: { id: string; name: string };
  accounts: { id: string; name: string }[];
}

interface Setting extends Term {
  name: string;
  /** Its values, if they are few. */
  choices?: string[];
  /** Undefined where it is inherited. */
  own: unknown;
  inherited: unknown;
}

const asText = (value: unknown): string =>
  Array.isArray(value) ? value.join(', ') || NONE : value === undefined ? '' : String(value);

const PLAIN_WORDS: Record<string, string> = { true: 'Yes', false: 'No', null: 'Nobody named' };

const say = ({ words, choices }: Setting, value: unknown) =>
  choices ? (words?.[asText(value)] ?? PLAIN_WORDS[asText(value)] ?? inWords(asText(value))) : asText(value);

function choicesOf({ type, enum: values, anyOf }: JsonSchema): string[] | undefined {
  if (anyOf) return anyOf.flatMap((one) => choicesOf(one) ?? []);
  return type === 'boolean' ? ['true', 'false'] : type === 'null' ? ['null'] : values?.map(String);
}

function settingsOf({ visit, kind, layers, account }: SettingsProps): Setting[] {
  // The workspace's lists of ids may name what belongs to accounts beyond this person's reach.
  const shared = (name: string, { namesIds }: Term) =>
    namesIds && visit.workspace.accountIds ? 'Not shown' : layers.workspace[name];
  return Object.entries(kind.terms).map(([name, term]) => ({
    ...term,
    name,
    choices: choicesOf(kind.schema.properties?.[name] as JsonSchema),
    own: account ? layers.accounts[account.id]?.[name] : shared(name, term),
    inherited: (account && shared(name, term)) ?? kind.defaults[name],
  }));
}

function Control({ setting }: { setting: Setting }) {
  const { name, label, hint, choices, own, inherited } = setting;
  const common = { name, label, hint, value: asText(own) };
  return (
    <>
      <input type="hidden" name={`was.${name}`} value={asText(own)} />
      {choices ? (
        <Select
          {...common}
          options={[
            { value: '', label: `${say(setting, inherited)} (default)` },
            ...choices.map((value) => ({ value, label: say(setting, value) })),
          ]}
        />
      ) : Math.max(asText(own).length, asText(inherited).length) > LONG_VALUE ? (
        <TextArea {...common} placeholder={asText(inherited)} rows={2} />
      ) : (
        <Field {...common} placeholder={asText(inherited)} autocomplete="off" />
      )}
    </>
  );
}

export function SettingsPage(props: SettingsProps) {
  const { visit, kind, layers, account, accounts } = props;
  const mayEdit = visit.is(kind.editor);
  const sections = [...groupBy(settingsOf(props), ({ section }) => section)];
  const hasOwn = (id: string) => Object.keys(layers.accounts[id] ?? {}).length > 0;
  const scopes = accounts.map(({ id, name }) => ({
    value: id,
    label: hasOwn(id) ? `${name} (has its own settings)` : name,
  }));
  return (
    <Page
      title={kind.title}
      description={kind.description}
      badge={<Badge>{layers.version > 0 ? `Version ${layers.version}` : 'The defaults'}</Badge>}
    >
      {accounts.length > 0 && (
        <Filters>
          <Select
            name="account"
            label="Settings of"
            value={account?.id}
            options={[{ value: '', label: 'The whole workspace' }, ...scopes]}
          />
          <Button>Show</Button>
        </Filters>
      )}
      {mayEdit ? (
        <Form name="save">
          {sections.map(([title, settings]) => (
            <Card key={title} title={title}>
              <Fields>
                {settings.map((setting) => (
                  <Control key={setting.name} setting={setting} />
                ))}
              </Fields>
            </Card>
          ))}
          <div class="card decision">
            <p class="soft">
              A blank field takes {account ? "the workspace's value" : 'the default'}, shown in grey. Write lists with
              commas, or "{NONE}".
            </p>
            <Button look="primary">Save for {account?.name ?? 'the workspace'}</Button>
          </div>
        </Form>
      ) : (
        <>
          <Notice tone="info">
            Only {kind.editor === 'owner' ? 'an owner' : 'an owner or admin of all accounts'} can change these.
          </Notice>
          {sections.map(([title, settings]) => (
            <Card key={title} title={title}>
              <Facts>
                {settings.map((setting) => (
                  <Fact key={setting.name} term={setting.label}>
                    {say(setting, setting.own === undefined ? setting.inherited : setting.own)}
                  </Fact>
                ))}
              </Facts>
            </Card>
          ))}
        </>
      )}
      {'disabledRules' in kind.terms && <Rules />}
    </Page>
  );
}

const Rules = () => (
  <Disclosure summary={`The ${RULES.size} rules`}>
    <Card>
      <Table
        label="Rules"
        rows={[...RULES.values()]}
        columns={[
          { label: 'Rule', cell: ({ id }) => <code>{id}</code> },
          { label: 'Severity', cell: ({ severity }) => inWords(severity) },
          { label: 'Advice', cell: ({ advice }) => advice.en },
        ]}
      />
    </Card>
  </Disclosure>
);
