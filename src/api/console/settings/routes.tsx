import { z } from 'zod';
import { DEFAULT_POLICY, policySettings } from '../../../domain/changes/policy/settings.js';
import { type Layers, settingFromText } from '../../../domain/layered-settings.js';
import { DEFAULT_STANDARD, standardSettings } from '../../../domain/reporting/findings/standard.js';
import type { JsonSchema } from '../../../mcp/arguments.js';
import { editPolicy } from '../../../services/changes/edit-policy.js';
import type { SettingsEdit } from '../../../services/changes/edit-settings.js';
import type { Deps } from '../../../services/deps.js';
import { editStandard } from '../../../services/reporting/edit-standard.js';
import { currentPolicy } from '../../../store/changes/policies.js';
import type { Db } from '../../../store/database.js';
import { currentStandard } from '../../../store/reporting/standards.js';
import { textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { NONE, SettingsPage } from './page.js';
import { POLICY_TERMS, STANDARD_TERMS, type Term } from './terms.js';

type Settings = Record<string, unknown>;

export interface SettingsKind {
  path: string;
  title: string;
  description: string;
  editor: 'owner' | 'workspace_admin';
  terms: Record<string, Term>;
  schema: JsonSchema;
  defaults: Settings;
  current(db: Db, workspaceId: string): Promise<Layers<Settings>>;
  edit(deps: Deps, edit: SettingsEdit): Promise<Layers<Settings>>;
}

const KINDS: SettingsKind[] = [
  {
    path: '/policy',
    title: 'Policy',
    description:
      'What agents may propose, and who approves it. It is checked at the proposal, at the approval, and just before each write.',
    // Policy can ask for a second person, so an admin must not be able to waive it.
    editor: 'owner',
    terms: POLICY_TERMS,
    schema: z.toJSONSchema(policySettings),
    defaults: DEFAULT_POLICY,
    current: currentPolicy,
    edit: editPolicy,
  },
  {
    path: '/standard',
    title: 'Findings standard',
    description: 'What your accounts are measured against when an agent reviews them. It blocks nothing.',
    editor: 'workspace_admin',
    terms: STANDARD_TERMS,
    schema: z.toJSONSchema(standardSettings),
    defaults: DEFAULT_STANDARD,
    current: currentStandard,
    edit: editStandard,
  },
];

async function accountOf(visit: Visit) {
  const id = textOf(visit.query, 'account');
  return id === undefined ? undefined : (await visit.reach()).require(id);
}

/** Only what the person changed, so that a page left open does not undo someone else's edit. */
function editsIn(form: URLSearchParams, { terms, defaults }: SettingsKind): Settings {
  const changed = Object.keys(terms).filter(
    (name) => form.has(name) && textOf(form, name) !== textOf(form, `was.${name}`),
  );
  return Object.fromEntries(
    changed.map((name) => {
      const text = textOf(form, name);
      const isEmptyList = text?.toLowerCase() === NONE && Array.isArray(defaults[name]);
      return [name, text && settingFromText(defaults[name], isEmptyList ? '' : text)];
    }),
  );
}

export function settingsRoutes({ deps, page }: ConsoleKit): void {
  for (const kind of KINDS) {
    page(kind.path, async (visit) => {
      const [layers, account, { accounts }] = await Promise.all([
        kind.current(deps.db, visit.workspace.id),
        accountOf(visit),
        visit.reach(),
      ]);
      return <SettingsPage {...{ visit, kind, layers, account, accounts }} />;
    }).onForm('save', async (visit, form) => {
      visit.require(kind.editor);
      const values = editsIn(form, kind);
      if (Object.keys(values).length === 0) return 'Nothing was changed.';
      const accountId = (await accountOf(visit))?.id;
      const { version } = await kind.edit(deps, {
        workspaceId: visit.workspace.id,
        accountId,
        values,
        actor: visit.actor,
      });
      return `Saved as version ${version}.`;
    });
  }
}
