import { rowsKeptWith } from '../../../domain/changes/launch-tree.js';
import { Refusal } from '../../../domain/refusal.js';
import { actionsUndo } from '../../../mcp/tools/changes/actions-undo.js';
import { decide } from '../../../services/changes/decide.js';
import { prepareAgain } from '../../../services/changes/prepare-again.js';
import { SETTLEMENTS, settleStep } from '../../../services/changes/settle.js';
import { thumbnailOf } from '../../../services/changes/thumbnails.js';
import { withdraw } from '../../../services/changes/withdraw.js';
import { getStagedMedia } from '../../../store/changes/media.js';
import { oneOf, textOf } from '../form-values.js';
import type { ConsoleKit } from '../kit.js';
import { sendImage } from '../render.js';
import { ReviewPage } from './page.js';
import { imagesOf, openProposal, type ProposalVisit, readReview } from './read.js';

const NO_PICTURE = {
  mimeType: 'image/svg+xml',
  content: Buffer.from(
    '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="96"><text x="48" y="52" text-anchor="middle" font-family="sans-serif" font-size="13" fill="#777">No preview</text></svg>',
  ),
};

function requireAdminOrRequester(visit: ProposalVisit): void {
  if (visit.proposal.requesterId !== visit.visitor.userId) visit.require('admin');
}

export function reviewRoutes(kit: ConsoleKit): void {
  const { deps, router, signedIn } = kit;

  kit
    .pageAt(
      '/actions/:id',
      (ctx, visitor) => openProposal(kit, ctx, visitor),
      async (visit) => <ReviewPage {...(await readReview(visit))} />,
    )
    .onForm('decide', async (visit, form) => {
      requireAdminOrRequester(visit);
      const { proposal, visitor } = visit;
      const ticked = new Set(form.getAll('row'));
      const kept = proposal.plan.launch ? new Set(rowsKeptWith(proposal.plan, ticked).map(({ id }) => id)) : ticked;
      await decide(deps, proposal, {
        decision: oneOf(form, 'decision', ['approve', 'decline']),
        planHash: form.get('planHash') ?? '',
        // A row counts only if the form names it.
        excludedRowIds: proposal.plan.rows.map(({ id }) => id).filter((id) => !kept.has(id)),
        approverId: visitor.userId,
        via: 'page',
      });
    })
    .onForm('withdraw', async (visit) => {
      requireAdminOrRequester(visit);
      await withdraw(deps, visit.proposal, visit.actor);
    })
    .onForm('prepare-again', async (visit) => {
      requireAdminOrRequester(visit);
      return { goTo: `/actions/${await prepareAgain(deps, visit.proposal, visit.visitor.userId)}` };
    })
    .onForm('undo', async (visit) => {
      const { actionId } = await visit.call(actionsUndo, { actionId: visit.proposal.id });
      return { goTo: `/actions/${actionId}` };
    })
    .onForm('settle', async (visit, form) => {
      visit.require('admin');
      const entityId = textOf(form, 'entityId');
      if (entityId && !/^\w{1,64}$/.test(entityId))
        throw new Refusal('invalid_form', 'entityId: the id must be as the platform shows it, with nothing around it.');
      await settleStep(deps, visit.proposal, {
        stepId: form.get('stepId') ?? '',
        outcome: oneOf(form, 'outcome', SETTLEMENTS),
        entityId,
        userId: visit.visitor.userId,
      });
    });

  router.get(
    '/actions/:id/images/:digest',
    signedIn(async (ctx, visitor) => {
      const { proposal } = await openProposal(kit, ctx, visitor);
      const image = (await imagesOf(deps, proposal)).find(({ sha256 }) => sha256 === ctx.params.digest);
      if (!image) throw new Refusal('not_found', 'This proposal has no such image, or no longer.');
      sendImage(ctx, image.mimeType, await getStagedMedia(deps.db, proposal.workspaceId, image.sha256));
    }),
  );

  router.get(
    '/actions/:id/thumbnails/:name',
    signedIn(async (ctx, visitor) => {
      const { proposal } = await openProposal(kit, ctx, visitor);
      const { mimeType, content } = (await thumbnailOf(deps, proposal, ctx.params.name ?? '')) ?? NO_PICTURE;
      // The page reloads while a launch runs.
      sendImage(ctx, mimeType, content, 600);
    }),
  );
}
