import Router from '@koa/router';
import type { Context } from 'koa';
import { SHEET_LIMITS } from '../domain/launcher/grid.js';
import { Refusal } from '../domain/refusal.js';
import { AdmissionError } from '../mcp/admission-error.js';
import { admitChange, identify } from '../mcp/admit.js';
import { parserOf } from '../mcp/arguments.js';
import { accountId } from '../mcp/inputs.js';
import { sandboxFlagFor } from '../mcp/result.js';
import { importSettings, uploadOf } from '../mcp/tools/launcher/inputs.js';
import { reportDraft } from '../mcp/tools/launcher/report.js';
import { draftReport } from '../mcp/tools/launcher/shapes.js';
import { ACCOUNT_SIDE, WORKSPACE_SIDE } from '../mcp/tools/launcher/sides.js';
import { Reach } from '../services/access/accounts.js';
import type { Deps } from '../services/deps.js';
import { importFile } from '../services/launcher/import.js';
import { FILE_TOO_LARGE } from '../services/launcher/sheets/read-file.js';
import { FORM_ALLOWANCE, parseMultipart, readBytes } from './body.js';
import { refuseForeignOrigin } from './guards.js';

const ROUTES = {
  account: { side: ACCOUNT_SIDE, parseSettings: parserOf(importSettings) },
  workspace: { side: WORKSPACE_SIDE, parseSettings: parserOf(importSettings.extend({ accountId })) },
};

/** The body is the file itself, or a form with one file and any of the settings. */
async function readUpload(ctx: Context): Promise<{ bytes: Buffer; fields: object }> {
  const bytes = await readBytes(ctx, SHEET_LIMITS.bytes + FORM_ALLOWANCE, {
    code: 'file_too_large',
    message: FILE_TOO_LARGE,
  });
  if (!ctx.is('multipart/form-data')) return { bytes, fields: {} };
  const {
    files: [file, ...more],
    fields,
  } = await parseMultipart(ctx, bytes);
  if (!file || more.length > 0)
    throw new AdmissionError(400, 'invalid_arguments', 'The form must hold exactly one file.');
  return {
    bytes: Buffer.from(await file.arrayBuffer()),
    fields: { filename: file.name || undefined, ...Object.fromEntries(fields) },
  };
}

export const importRoutes = (deps: Deps) =>
  new Router().post('/v1/launcher/imports', async (ctx) => {
    refuseForeignOrigin(deps, ctx);
    const principal = await identify(deps, ctx.get('authorization'));
    const { side, parseSettings } = ROUTES[principal.credentialKind === 'account_token' ? 'account' : 'workspace'];
    await admitChange(deps, principal, 'Importing a file', side.access.draft);

    const { bytes, fields } = await readUpload(ctx);
    const settings = parseSettings({ ...fields, ...ctx.query });
    const account = await side.accountOf(
      { reach: () => Reach.of(deps.db, principal.workspace.id, principal) },
      settings,
    );
    const drafted = await importFile(deps, principal, account, { ...uploadOf(settings), bytes, via: 'http' }).catch(
      (error) => {
        throw error instanceof Refusal && error.code === 'file_too_large'
          ? new AdmissionError(413, error.code, error.message)
          : error;
      },
    );
    ctx.status = drafted.duplicate ? 200 : 201;
    ctx.body = {
      ...draftReport.parse(await reportDraft(deps, account, drafted)),
      ...sandboxFlagFor(principal),
    };
  });
