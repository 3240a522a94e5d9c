import type Router from '@koa/router';
import type { RouterContext } from '@koa/router';
import type { Context } from 'koa';
import { isValidElement, type VNode } from 'preact';
import { Refusal } from '../../domain/refusal.js';
import { DAY } from '../../domain/time.js';
import type { Auth } from '../../services/access/auth.js';
import type { Deps } from '../../services/deps.js';
import { toHttpError } from '../guards.js';
import { leaveFlash, takeFlash } from './flash.js';
import { frameOf, withQuery } from './frame.js';
import { render } from './render.js';
import { findVisitor, readForm, readFormWithFile, redirect, signInPath, type Visitor } from './session.js';
import { Visit } from './visit.js';

/** After a form: back to its page, with a sentence if there is one; on to another; or a page that is shown only once. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler may have nothing to say
export type Outcome = void | string | { goTo: string; saying?: string } | VNode;

export interface PageForms<V> {
  /** Handles the page's `<Form name={name}>`. If it throws, the page is shown again with the reason and what was typed. */
  onForm(
    name: string,
    handler: (visit: V, form: URLSearchParams, file: File | undefined) => Promise<Outcome>,
    options?: { mostFileBytes?: number },
  ): PageForms<V>;
}

type Handler = (ctx: RouterContext, visitor: Visitor) => Promise<void> | void;
type View<V> = (visit: V) => Promise<VNode> | VNode;

const WORKSPACE_COOKIE = 'countersign.workspace';

export function createKit(deps: Deps, auth: Auth, router: Router) {
  /** Wraps a handler that needs a signed-in person. */
  const signedIn = (handler: Handler) => async (ctx: RouterContext) => {
    const visitor = await findVisitor(deps, auth, ctx);
    if (!visitor) return redirect(ctx, ctx.method === 'GET' ? signInPath(ctx.url) : '/sign-in');
    Object.assign(frameOf(ctx), { visitor, workspace: lastWorkspace(ctx, visitor) });
    await handler(ctx, visitor);
  };

  /** The same refusal covers someone else's workspace and none at all. */
  function visitOf(ctx: RouterContext, visitor: Visitor, id = ctx.params.workspaceId): Visit {
    const workspace = visitor.workspaces.find((one) => one.id === id);
    if (!workspace) throw new Refusal('not_found', 'There is no such workspace within your access.');
    if (visitor.workspaces.length > 1 && ctx.cookies.get(WORKSPACE_COOKIE) !== id)
      ctx.cookies.set(WORKSPACE_COOKIE, id, { maxAge: 365 * DAY, sameSite: 'lax' });
    return new Visit(deps, ctx, visitor, workspace);
  }

  /** A page at any address. `open` finds what the address names, and refuses whoever may not see it. */
  function pageAt<V>(
    path: string,
    open: (ctx: RouterContext, visitor: Visitor) => Promise<V> | V,
    view: View<V>,
    { leadsAway = false } = {},
  ): PageForms<V> {
    router.get(
      path,
      signedIn(async (ctx, visitor) => {
        const page = await view(await open(ctx, visitor));
        frameOf(ctx).flash = takeFlash(deps, ctx);
        render(ctx, page, { leadsAway });
      }),
    );
    const forms: PageForms<V> = {
      onForm(name, handler, { mostFileBytes } = {}) {
        const answer: Handler = async (ctx, visitor) => {
          const frame = frameOf(ctx);
          frame.answersForm = true;
          if (name) frame.path = ctx.path.replace(/\/[^/]+\/?$/, '');
          const visit = await open(ctx, visitor);
          const { values, file } = mostFileBytes
            ? await readFormWithFile(deps, ctx, visitor, mostFileBytes)
            : { values: await readForm(deps, ctx, visitor), file: undefined };
          if (visit instanceof Visit) visit.formKey = values.get('formKey') ?? visit.formKey;
          try {
            conclude(deps, ctx, await handler(visit, values, file));
          } catch (error) {
            const { status, message } = toHttpError(deps, error);
            // A service that the commands share names a field as its option.
            frame.refused = { name, values, message: message.replace(/^--(?=[\w-]+: )/, '') };
            render(ctx, await view(await open(ctx, visitor)), { status, leadsAway });
          }
        };
        router.post(name ? `${path}/${name}` : path, signedIn(answer));
        return forms;
      },
    };
    return forms;
  }

  return {
    deps,
    auth,
    router,
    signedIn,
    visitOf,
    pageAt,
    /** A page of a workspace, at `/workspaces/ID` and then `path`. */
    page: (path: string, view: View<Visit>, options?: { leadsAway: boolean }) =>
      pageAt(`/workspaces/:workspaceId${path}`, (ctx, visitor) => visitOf(ctx, visitor), view, options),
    /** A form that belongs to no one page. */
    onForm: (
      path: string,
      handler: (ctx: RouterContext, form: URLSearchParams, visitor: Visitor) => Promise<void>,
    ): void =>
      void router.post(
        path,
        signedIn(async (ctx, visitor) => handler(ctx, await readForm(deps, ctx, visitor), visitor)),
      ),
  };
}

export type ConsoleKit = ReturnType<typeof createKit>;

const lastWorkspace = (ctx: Context, { workspaces }: Visitor) =>
  workspaces.find(({ id }) => id === ctx.cookies.get(WORKSPACE_COOKIE)) ??
  workspaces.find(({ kind }) => kind === 'live') ??
  workspaces[0];

function conclude(deps: Deps, ctx: Context, outcome: Outcome): void {
  if (isValidElement(outcome)) {
    render(ctx, outcome);
    return;
  }
  const { goTo, saying } =
    typeof outcome === 'object' && 'goTo' in outcome ? outcome : { goTo: withQuery(frameOf(ctx)), saying: outcome };
  if (typeof saying === 'string') leaveFlash(deps, ctx, saying);
  redirect(ctx, goTo);
}
