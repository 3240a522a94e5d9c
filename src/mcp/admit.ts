import { permissionsOf } from '../domain/access/permissions.js';
import type { Principal } from '../domain/access/principal.js';
import { authenticate } from '../services/access/credentials.js';
import { takeTurn } from '../services/access/rate-limits.js';
import type { Deps } from '../services/deps.js';
import { AdmissionError } from './admission-error.js';
import type { CallArguments } from './argument-schemas.js';
import { parseArguments } from './arguments.js';
import { hasRole, lacksScope, ROLE_NAMES } from './authority.js';
import { permitsEffect, type Selection } from './selection.js';
import { type Access, needsKey, type Tool } from './tool.js';
import { catalogueOf } from './tools/index.js';

const CALLS_A_MINUTE = { credential: 60, changes: 10, person: 180, workspace: 600 };

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource/mcp';

export interface Caller {
  principal: Principal;
  selection: Selection;
}

/** Points a client to where it can sign in. */
const challenge = ({ publicUrl }: Deps, ...parts: string[]) => ({
  'WWW-Authenticate': `Bearer ${[...parts, `resource_metadata="${publicUrl}${RESOURCE_METADATA_PATH}"`].join(', ')}`,
});

export interface AdmittedCall extends CallArguments {
  principal: Principal;
  tool: Tool;
  access: Access;
}

export async function identify(deps: Deps, authorization: string): Promise<Principal> {
  const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  const principal = token && (await authenticate(deps, token));
  if (!principal) {
    const message = token
      ? 'This token is unknown, expired or revoked. Sign in again.'
      : 'Sign in with OAuth, or send a key as "Authorization: Bearer <key>".';
    throw new AdmissionError(
      401,
      'invalid_token',
      message,
      challenge(deps, ...(token ? ['error="invalid_token"'] : [])),
    );
  }
  if (!principal.role)
    throw new AdmissionError(403, 'forbidden', 'The owner of this token no longer belongs to the workspace.');
  return principal;
}

/** Everything that is decided before a tool runs: rate limit, arguments, scope and role. */
export async function admit(
  deps: Deps,
  { principal, selection }: Caller,
  name: unknown,
  given: unknown,
): Promise<AdmittedCall> {
  await limitCalls(deps, principal);
  const entry = typeof name === 'string' ? catalogueOf(principal).find(name, selection) : undefined;
  if (!entry)
    throw new AdmissionError(
      400,
      'unknown_tool',
      'No tool has that name. tools/list gives the ones that you can call.',
    );

  const { tool } = entry;
  const args = parseArguments(given, entry.arguments, entry.schema);
  const access = tool.accessFor(args.input);
  if (!permitsEffect(selection, access))
    throw new AdmissionError(
      403,
      'forbidden',
      'This address is read-only. Connect without readonly=1 to make changes.',
    );
  authorise(deps, principal, tool.name, access);

  if (access.effect !== 'read') {
    if (needsKey(access) && !args.idempotencyKey) {
      throw new AdmissionError(
        400,
        'request_failed',
        `idempotencyKey: ${tool.name} needs one, of 8 to 128 characters, beside input.`,
      );
    }
    await limitChanges(deps, principal);
  }
  return { ...args, principal, tool, access };
}

/** `admit`, for a change that comes as a plain HTTP request. */
export async function admitChange(deps: Deps, principal: Principal, name: string, access: Access): Promise<void> {
  await limitCalls(deps, principal);
  authorise(deps, principal, name, access);
  await limitChanges(deps, principal);
}

function authorise(deps: Deps, principal: Principal, name: string, access: Access): void {
  checkPermissions(principal, name, access);
  const scope = lacksScope(principal, access);
  if (scope) {
    // A client asks again for exactly what is named, so the scopes that it has are named too.
    const wanted = `scope="${[scope, ...principal.scopes].join(' ')}"`;
    throw new AdmissionError(
      403,
      'insufficient_scope',
      `${name} needs the scope ${scope}. Connect again and allow it.`,
      challenge(deps, 'error="insufficient_scope"', wanted),
    );
  }
  if (!hasRole(principal, access))
    throw new AdmissionError(403, 'forbidden', `${name} needs ${ROLE_NAMES[access.role]}.`);
}

/** Signing in again would not help: a token's tier is fixed when it is issued. */
function checkPermissions({ scopes }: Principal, name: string, { permissions = [] }: Access) {
  const missing = permissions.filter((permission) => !permissionsOf(scopes).includes(permission));
  if (missing.length === 0) return;
  const message = `${name} needs ${missing.join(' and ')}. Ask an owner for a Write or Admin token.`;
  throw new AdmissionError(403, 'insufficient_scope', message);
}

const limitCalls = (deps: Deps, { credentialId, userId, workspace }: Principal) =>
  limit(deps, 'calls', {
    [`calls:${credentialId}`]: CALLS_A_MINUTE.credential,
    [`person:${workspace.id}:${userId}`]: CALLS_A_MINUTE.person,
    [`workspace:${workspace.id}`]: CALLS_A_MINUTE.workspace,
  });

const limitChanges = (deps: Deps, { credentialId }: Principal) =>
  limit(deps, 'changes and proposals', { [`changes:${credentialId}`]: CALLS_A_MINUTE.changes });

async function limit(deps: Deps, what: string, limits: Record<string, number>) {
  const seconds = await takeTurn(deps, limits);
  if (seconds > 0)
    throw new AdmissionError(429, 'rate_limited', `Too many ${what} in one minute. Wait ${seconds} seconds.`, {
      'Retry-After': '60',
    });
}
