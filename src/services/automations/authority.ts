import { isAdmin, type Membership, type Principal, reachesAll, type Scope } from '../../domain/access/principal.js';
import { type Definition, hasStep } from '../../domain/automations/definition.js';
import { type Reason, Refusal } from '../../domain/refusal.js';
import { findPrincipal } from '../../store/access/credentials.js';
import {
  type Automation,
  findAutomation,
  listAutomations,
  lockAutomation,
} from '../../store/automations/automations.js';
import type { Db } from '../../store/database.js';
import type { Deps } from '../deps.js';

const AUTOMATION_SCOPES: Scope[] = ['read', 'workflows:manage', 'actions:prepare'];

/** One that names no accounts reads them all, and so is shown only to those who reach them all. */
export const canSee = (viewer: Membership, { accountIds }: { accountIds: string[] | null }): boolean =>
  accountIds ? reachesAll(viewer, accountIds) : viewer.role !== null && viewer.accountIds === null;

export const automationsFor = async ({ db }: Deps, viewer: Principal): Promise<Automation[]> =>
  (await listAutomations(db, viewer.workspace.id)).filter((one) => canSee(viewer, one));

/** The same refusal covers someone else's automation and none at all. */
export async function requireAutomation(db: Db, viewer: Principal, id: string, lock?: 'lock'): Promise<Automation> {
  const found = await (lock ? lockAutomation : findAutomation)(db, id);
  if (found?.workspaceId === viewer.workspace.id && canSee(viewer, found)) return found;
  throw new Refusal(
    'not_found',
    'automationId: there is no such automation within your access. Use an id from workflows_list.',
  );
}

function lackOf({ role, scopes }: Pick<Principal, 'role' | 'scopes'>, definition?: Definition): string | undefined {
  if (!isAdmin(role)) return 'the role of owner or admin';
  const proposes = definition && hasStep(definition, 'propose');
  const scope = AUTOMATION_SCOPES.find((one) => !scopes.includes(one) && (proposes || one !== 'actions:prepare'));
  return scope && `the scope ${scope}`;
}

/** Whoever saves, enables or starts an automation must be able to do all that it does, so nobody borrows an author's rights. */
export function requireAuthority(editor: Principal, definition?: Definition): void {
  const lack = lackOf(editor, definition);
  if (lack) throw new Refusal('forbidden', `This automation needs ${lack}, which you lack.`);
}

const TAKE_OVER = 'Save it again to become its author.';

/** Its author as they stand now, or why it can no longer act for them. */
export async function authorOf(
  { db, clock }: Deps,
  { credentialId, definition }: Automation,
): Promise<Principal | Reason> {
  const author = await findPrincipal(db, { credentialId }, clock.now());
  if (!author)
    return {
      code: 'credential_revoked',
      message: `The connection that saved it was revoked or has expired. ${TAKE_OVER}`,
    };
  const lack = lackOf(author, definition);
  return lack ? { code: 'author_lacks_access', message: `Its author no longer has ${lack}. ${TAKE_OVER}` } : author;
}

export async function requireAuthor(deps: Deps, automation: Automation): Promise<void> {
  const author = await authorOf(deps, automation);
  if ('code' in author) throw new Refusal(author.code, author.message);
}
