import { APPROVER_DESCRIPTIONS } from '../../../domain/changes/policy/approval.js';
import { Button, Buttons, Time } from '../ui/index.js';
import type { Review } from './read.js';
import { SpendChange } from './summary.js';

/** What approving will and will not do. */
export const Terms = ({ view: { proposal } }: Review) =>
  proposal.mode === 'suggest' ? null : (
    <p class="soft">
      The platform is read again first, and a row that has changed there is not applied. Whatever cannot be sent by{' '}
      <Time at={proposal.lapsesAt} /> is dropped.
    </p>
  );

/** Stays in view however long the proposal is. */
export function Decision({ visit, view: { proposal }, effect, approver, mayDecide, obstacle }: Review) {
  const { rows, launch, build } = proposal.plan;
  const mayApprove = mayDecide && !obstacle;
  const isBatch = rows.length > 1;
  return (
    <div class="card decision">
      <div>
        {obstacle && <p>{obstacle} Nobody can approve it.</p>}
        {!mayDecide && !obstacle && (
          <p>Only {APPROVER_DESCRIPTIONS[approver]} can approve this, as an owner or admin.</p>
        )}
        {mayApprove && (
          <p aria-live="polite">
            {isBatch && !launch && (
              <>
                <span data-count>{`${rows.length} changes`}</span> ·{' '}
              </>
            )}
            <strong>
              <SpendChange
                effect={effect}
                otherwise={launch || build ? 'Everything is created paused' : 'Active budgets stay as they are'}
              />
            </strong>
            {effect.levels.length > 0 && ' a day'}
          </p>
        )}
        {proposal.mode === 'suggest' && (
          <p class="soft">
            This workspace is in suggest-only mode: approving records your agreement and applies nothing.
          </p>
        )}
      </div>
      {/* Enter on a tick presses a form's first button, so that one does nothing. Chromium would skip a disabled one. */}
      <button type="submit" formMethod="dialog" hidden />
      <Buttons>
        {(mayDecide || visit.visitor.userId === proposal.requesterId) && (
          <Button name="decision" value="decline">
            Decline
          </Button>
        )}
        {mayApprove && (
          <Button look="primary" name="decision" value="approve">
            {isBatch ? 'Approve the ticked changes' : 'Approve this change'}
          </Button>
        )}
      </Buttons>
    </div>
  );
}
