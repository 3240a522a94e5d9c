import { type Principal, reachesAll, runsWorkspace } from '../../domain/access/principal.js';
import { type Answers, briefAnswers } from '../../domain/campaigns/brief/answers.js';
import { shapeFaults } from '../../domain/campaigns/documents.js';
import { unique } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { listEntities } from '../../store/campaigns/entities.js';
import { listTemplates, saveTemplate, type Template } from '../../store/campaigns/templates.js';
import type { Reach } from '../access/accounts.js';
import type { Deps } from '../deps.js';

const MOST_TEMPLATES = 200;

export const templatesFor = async ({ db }: Deps, principal: Principal): Promise<Template[]> =>
  (await listTemplates(db, principal.workspace.id)).filter(({ accountIds }) => reachesAll(principal, accountIds));

async function requireTemplate(deps: Deps, principal: Principal, id: string): Promise<Template> {
  const template = (await templatesFor(deps, principal)).find((one) => one.id === id);
  if (template) return template;
  throw new Refusal(
    'not_found',
    "templateId: there is no such template within this call's access. campaign_templates lists them.",
  );
}

/** A template that names no account serves them all, so someone limited to a few may change only their own. */
export async function requireEditable(deps: Deps, principal: Principal, id: string): Promise<Template> {
  const template = await requireTemplate(deps, principal, id);
  if (runsWorkspace(principal) || template.accountIds.length > 0 || template.authorId === principal.userId)
    return template;
  throw new Refusal(
    'forbidden',
    'This template serves every ad account. Its author, or an admin with all accounts, can change it.',
  );
}

/** By their ids, or by those of their campaigns, ad sets and ads. Accounts beyond the author's reach are never looked at. */
async function accountsIn({ db }: Deps, { includingDisabled: accounts }: Reach, payload: unknown): Promise<string[]> {
  const written = JSON.stringify(payload);
  const numbers = unique(written.match(/\d{6,32}/g) ?? []);
  const entities = await listEntities(db, { accountIds: accounts.map(({ id }) => id), ids: numbers });
  const named = accounts.filter(
    ({ id, externalId }) => written.includes(id) || numbers.includes(externalId.replace('act_', '')),
  );
  return unique([...named.map(({ id }) => id), ...entities.map(({ accountId }) => accountId)]);
}

type Content = Pick<Template, 'name' | 'channel' | 'view' | 'payload'>;

export async function storeTemplate(
  deps: Deps,
  principal: Principal,
  reach: Reach,
  content: Content,
  current?: Template,
) {
  if (!current && (await templatesFor(deps, principal)).length >= MOST_TEMPLATES)
    throw new Refusal(
      'too_many_templates',
      `A workspace keeps at most ${MOST_TEMPLATES} templates. Delete some first.`,
    );
  return saveTemplate(deps.db, {
    workspaceId: principal.workspace.id,
    authorId: principal.userId,
    ...current,
    ...content,
    payload: JSON.stringify(content.payload),
    accountIds: await accountsIn(deps, reach, content.payload),
    updatedAt: deps.clock.now(),
  });
}

export async function requireTemplateFor(
  deps: Deps,
  principal: Principal,
  id: string,
  wanted: Template['channel'],
): Promise<Template> {
  const template = await requireTemplate(deps, principal, id);
  const { name, channel } = template;
  if (channel === wanted) return template;
  const user = channel === 'Meta Ads' ? 'launch_brief' : 'google_ads_build';
  throw new Refusal('wrong_platform', `templateId: "${name}" is for ${channel}. Use it with ${user}.`);
}

export async function answersOfTemplate(deps: Deps, principal: Principal, id: string): Promise<Answers> {
  const { name, payload } = await requireTemplateFor(deps, principal, id, 'Meta Ads');
  const { data, error } = briefAnswers.safeParse(payload);
  if (data) return data;
  const faults = shapeFaults(error, 'payload')
    .slice(0, 5)
    .map(({ path, message }) => `${path}: ${message}`);
  throw new Refusal(
    'invalid_template',
    `templateId: the payload of "${name}" must hold inputs of launch_brief. ${faults.join(' ')}`,
  );
}
