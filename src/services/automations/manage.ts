import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { PLATFORM_NAMES, type Platform } from '../../domain/access/account.js';
import type { Principal } from '../../domain/access/principal.js';
import { type Definition, parseAs } from '../../domain/automations/definition.js';
import { nextTime, timeZone } from '../../domain/automations/schedule.js';
import { roundAmounts, TEMPLATES } from '../../domain/automations/templates.js';
import { present } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { visibleText } from '../../domain/text.js';
import { lockWorkspace } from '../../store/access/workspaces.js';
import {
  type Automation,
  findAutomation,
  insertAutomation,
  insertRevision,
  listAutomations,
  updateAutomation,
} from '../../store/automations/automations.js';
import { listChannels } from '../../store/channels/channels.js';
import { type Db, inTransaction } from '../../store/database.js';
import { audit } from '../changes/audit.js';
import { channelProblem } from '../channels/queue.js';
import type { Deps } from '../deps.js';
import { requireAuthor, requireAuthority, requireAutomation } from './authority.js';
import { checkDefinition } from './check.js';
import { alignSchedule } from './open-run.js';
import { territoryOf } from './scope.js';

export const MOST_NAME_LENGTH = 120;
const MOST_AUTOMATIONS = 200;

interface Content {
  name: string;
  definition: Definition;
}

async function recordChange(deps: Deps, db: Db, editor: Principal, id: string, event: string): Promise<Automation> {
  const automation = present(await findAutomation(db, id), 'automation');
  const { workspaceId, revision, name, definition } = automation;
  const actor = `credential:${editor.credentialId}` as const;
  await audit(deps, db, {
    workspaceId,
    subjectId: id,
    kind: `automation.${event}`,
    actor,
    data: { revision, name, definition },
  });
  return automation;
}

/** Whoever saves becomes the author, so an edit never acts with an earlier author's rights. */
async function addRevision(
  { clock }: Deps,
  db: Db,
  editor: Principal,
  automationId: string,
  revision: number,
  { name, definition }: Content,
) {
  requireAuthority(editor, definition);
  const [{ userId, credentialId }, savedAt] = [editor, clock.now()];
  await insertRevision(db, {
    automationId,
    revision,
    name,
    definition,
    accountIds: definition.accountIds ?? null,
    authorId: userId,
    credentialId,
    savedAt,
  });
}

const create = (deps: Deps, editor: Principal, content: Content): Promise<Automation> =>
  inTransaction(deps.db, async (db) => {
    const [id, workspaceId] = [randomUUID(), editor.workspace.id];
    await lockWorkspace(db, workspaceId);
    if ((await listAutomations(db, workspaceId)).length >= MOST_AUTOMATIONS)
      throw new Refusal(
        'too_many_automations',
        `A workspace has at most ${MOST_AUTOMATIONS} automations. Delete one first.`,
      );
    await insertAutomation(db, { id, workspaceId, revision: 1, createdAt: deps.clock.now() });
    await addRevision(deps, db, editor, id, 1, content);
    return recordChange(deps, db, editor, id, 'created');
  });

export async function createFromTemplate(
  deps: Deps,
  editor: Principal,
  asked: { templateId: string; timeZone: string; adPlatform?: Platform },
): Promise<Automation> {
  const template = Object.hasOwn(TEMPLATES, asked.templateId) ? TEMPLATES[asked.templateId] : undefined;
  if (!template) throw new Refusal('not_found', `templateId: choose among ${Object.keys(TEMPLATES).join(', ')}.`);
  const platform = template.platform ?? asked.adPlatform;
  if (platform && platform !== (asked.adPlatform ?? platform))
    throw new Refusal(
      'wrong_platform',
      `adPlatform: this template is for ${PLATFORM_NAMES[platform]} only. Leave it out.`,
    );
  const { accounts } = await territoryOf(deps, editor.workspace.id, editor, { platform });
  const accountIds = accounts.map(({ id }) => id);
  const [channel, another] = (await listChannels(deps.db, editor.workspace.id)).filter(
    (one) => !channelProblem(one, accountIds),
  );
  // Which of several channels should hear of it is not ours to guess.
  const channelId = another ? undefined : channel?.id;
  const definition = await checkDefinition(deps, editor, {
    schedule: { timeZone: parseAs('timeZone', timeZone, asked.timeZone), ...template.schedule },
    platform,
    sources: template.sources(roundAmounts(accounts.map(({ currency }) => currency))),
    steps: template.steps.map((step) => (step.type === 'message' ? { ...step, channelId } : step)),
  });
  return create(deps, editor, { name: template.name, definition });
}

export async function duplicate(deps: Deps, editor: Principal, id: string): Promise<Automation> {
  const { name, definition } = await requireAutomation(deps.db, editor, id);
  const copyName = visibleText(`Copy of ${name}`.slice(0, MOST_NAME_LENGTH));
  return create(deps, editor, { name: copyName, definition: await checkDefinition(deps, editor, definition) });
}

async function edit(
  deps: Deps,
  editor: Principal,
  id: string,
  change: (db: Db, current: Automation) => Promise<Automation>,
) {
  requireAuthority(editor);
  const edited = await inTransaction(deps.db, async (db) =>
    change(db, await requireAutomation(db, editor, id, 'lock')),
  );
  await alignSchedule(deps, id);
  return edited;
}

export async function save(
  deps: Deps,
  editor: Principal,
  id: string,
  given: { name: string; definition: unknown },
): Promise<Automation> {
  await requireAutomation(deps.db, editor, id);
  const definition = await checkDefinition(deps, editor, given.definition);
  return edit(deps, editor, id, async (db, current) => {
    const revision = current.revision + 1;
    await addRevision(deps, db, editor, id, revision, { name: given.name, definition });
    const isRetimed = current.nextRunAt && !isDeepStrictEqual(current.definition.schedule, definition.schedule);
    await updateAutomation(db, id, {
      revision,
      ...(isRetimed && { nextRunAt: nextTime(definition.schedule, deps.clock.now()) }),
    });
    return recordChange(deps, db, editor, id, 'saved');
  });
}

/** Any admin who can see an automation can stop it. Starting it takes all the rights that it uses. */
export const setEnabled = (deps: Deps, editor: Principal, id: string, enabled: boolean): Promise<Automation> =>
  edit(deps, editor, id, async (db, current) => {
    if (enabled) {
      requireAuthority(editor, current.definition);
      await requireAuthor({ ...deps, db }, current);
    }
    if (enabled === Boolean(current.nextRunAt)) return current;
    await updateAutomation(db, id, {
      nextRunAt: enabled ? nextTime(current.definition.schedule, deps.clock.now()) : null,
    });
    return recordChange(deps, db, editor, id, enabled ? 'enabled' : 'disabled');
  });

export const remove = (deps: Deps, editor: Principal, id: string): Promise<Automation> =>
  edit(deps, editor, id, async (db) => {
    const removed = await recordChange(deps, db, editor, id, 'deleted');
    await updateAutomation(db, id, { nextRunAt: null, deletedAt: deps.clock.now() });
    return removed;
  });
