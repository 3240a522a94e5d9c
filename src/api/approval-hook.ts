import Router from '@koa/router';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { isUuid } from '../domain/text.js';
import { AdmissionError } from '../mcp/admission-error.js';
import { parserOf } from '../mcp/arguments.js';
import { decide, noSuchProposal } from '../services/changes/decide.js';
import type { Deps } from '../services/deps.js';
import { findHook } from '../store/access/credentials.js';
import { findProposal } from '../store/changes/proposals.js';
import { parseJson, readText } from './body.js';

/** Strict, because a misspelt `excludedRowIds` that was ignored would approve the rows it meant to drop. */
const message = z.strictObject({
  actionId: z.string().max(64),
  planHash: z.string().max(128),
  decision: z.enum(['approve', 'decline']),
  excludedRowIds: z.array(z.string().max(64)).max(500).default([]),
});
const parseMessage = parserOf(message);

function isSigned(secret: string, body: string, headers: Record<string, string>): boolean {
  try {
    new Webhook(secret).verify(body, headers, { jsonParse: false });
    return true;
  } catch {
    return false;
  }
}

/** A hook decides as the one member that it was issued to, under the same rules as the page. */
export const approvalHookRoutes = (deps: Deps) =>
  new Router().post('/hooks/approval/:id', async (ctx) => {
    const { id = '' } = ctx.params;
    const [hook, body] = await Promise.all([isUuid(id) ? findHook(deps.db, id) : undefined, readText(ctx)]);
    if (
      !hook ||
      !isSigned(deps.keyring.open(hook.sealedSecret, hook.id), body, ctx.headers as Record<string, string>)
    ) {
      throw new AdmissionError(
        401,
        'invalid_signature',
        "Sign the exact body with the hook's secret, as Standard Webhooks specifies, within 5 minutes.",
      );
    }
    const { actionId, ...request } = parseMessage(parseJson(body));
    const proposal = await findProposal(deps.db, actionId);
    if (proposal?.workspaceId !== hook.workspaceId) throw noSuchProposal();
    ctx.body = { status: await decide(deps, proposal, { ...request, approverId: hook.userId, via: 'hook' }) };
  });
