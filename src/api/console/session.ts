import { fromNodeHeaders } from 'better-auth/node';
import type { Context } from 'koa';
import { isSameSecret } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import type { Auth } from '../../services/access/auth.js';
import type { Deps } from '../../services/deps.js';
import { workspacesOf } from '../../store/access/workspaces.js';
import { countWaiting } from '../../store/changes/inbox.js';
import { heldSince } from '../../store/installation/restores.js';
import { FORM_ALLOWANCE, parseMultipart, readBytes, readText } from '../body.js';
import { refuseForeignOrigin } from '../guards.js';
import { fieldsOf } from './form-values.js';

/** A workspace, with the visitor's role and accounts in it. */
export type MemberWorkspace = Awaited<ReturnType<typeof workspacesOf>>[number] & {
  /** How many of the proposals that they can see wait for a person. */
  waiting: number;
};

/** A signed-in person. Only a cookie makes one: a bearer token never does. */
export interface Visitor {
  userId: string;
  email: string;
  formToken: string;
  workspaces: MemberWorkspace[];
  /** All writing is on hold after a restore, which each of their pages says. */
  isHeld: boolean;
}

export const headersOf = (ctx: Context): Headers => fromNodeHeaders(ctx.headers);

export const passOnCookies = (ctx: Context, headers: Headers): void => ctx.append('Set-Cookie', headers.getSetCookie());

export async function findVisitor(deps: Deps, auth: Auth, ctx: Context): Promise<Visitor | undefined> {
  const { response, headers } = await auth.api.getSession({ headers: headersOf(ctx), returnHeaders: true });
  passOnCookies(ctx, headers);
  if (!response) return undefined;
  const { user, session } = response;
  const [workspaces, waiting, restoredAt] = await Promise.all([
    workspacesOf(deps.db, user.id),
    countWaiting(deps.db, user.id, deps.clock.now()),
    heldSince(deps.db),
  ]);
  return {
    userId: user.id,
    email: user.email,
    isHeld: restoredAt !== null,
    formToken: deps.keyring.sign('forms', session.id),
    workspaces: workspaces.map((workspace) => ({ ...workspace, waiting: waiting.get(workspace.id) ?? 0 })),
  };
}

/** Refuses a request that another site, or another session, made. */
export function checkFormToken(deps: Deps, ctx: Context, visitor: Visitor, token: string): void {
  refuseForeignOrigin(deps, ctx);
  if (!isSameSecret(token, visitor.formToken))
    throw new Refusal('forbidden', 'This form is out of date. Reload the page and try again.');
}

/** Only the forms that sign someone in have no visitor yet. */
export async function readForm(deps: Deps, ctx: Context, visitor: Visitor | null): Promise<URLSearchParams> {
  refuseForeignOrigin(deps, ctx);
  const form = fieldsOf(await readText(ctx));
  if (visitor) checkFormToken(deps, ctx, visitor, form.get('formToken') ?? '');
  return form;
}

export async function readFormWithFile(deps: Deps, ctx: Context, visitor: Visitor, mostBytes: number) {
  refuseForeignOrigin(deps, ctx);
  const { fields, files } = await parseMultipart(ctx, await readBytes(ctx, mostBytes + FORM_ALLOWANCE));
  checkFormToken(deps, ctx, visitor, fields.get('formToken') ?? '');
  return { values: fieldsOf(fields), file: files[0] };
}

export function redirect(ctx: Context, path: string): void {
  ctx.status = 303;
  ctx.redirect(path);
}

/** Signing in ends at `next`. */
export const signInPath = (next: string): string => `/sign-in?${new URLSearchParams({ next })}`;

export const noWorkspace = (): Refusal =>
  new Refusal('forbidden', 'You are not a member of any workspace. Ask an owner to invite you.');
