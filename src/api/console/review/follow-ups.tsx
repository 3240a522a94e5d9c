import { stepTitle } from '../../../domain/changes/preview.js';
import { canPrepareAgain } from '../../../services/changes/prepare-again.js';
import { Action, Button, Buttons, Card, Field, Form } from '../ui/index.js';
import type { Review } from './read.js';

/** What can still be done once a proposal is no longer waiting for approval. */
export function FollowUps({ visit, view: { proposal, status, rows, canUndo } }: Review) {
  const mayAct = visit.is('admin') || proposal.requesterId === visit.visitor.userId;
  const hasUnsent = rows.some(({ state, steps }) => state && steps.some((step) => step.state === 'pending'));
  const isRepeatable = canPrepareAgain(status) && !proposal.successorId && !proposal.plan.redo;
  return (
    <>
      {mayAct && hasUnsent && (
        <Action name="withdraw">
          {proposal.plan.undoes?.scheduled ? 'Withdraw it, and keep the change' : 'Withdraw what is not sent yet'}
        </Action>
      )}
      {mayAct && isRepeatable && (
        <Action name="prepare-again" look="primary">
          {status === 'partial' ? 'Prepare what is missing' : 'Prepare it again'}
        </Action>
      )}
      {canUndo && visit.is('proposer') && (
        <Action name="undo" icon="undo">
          Review an undo
        </Action>
      )}
    </>
  );
}

/** A question for each step whose outcome only a person can tell. */
export function Settlements({ visit, view }: Review) {
  if (!visit.is('admin')) return null;
  const uncertain = view.rows.flatMap(({ row, steps }) =>
    row.steps
      .filter(({ id }) => steps.some((step) => step.id === id && step.state === 'uncertain'))
      .map((step) => ({ step, row })),
  );
  return (
    <>
      {uncertain.map(({ step, row }) => (
        <Card
          key={step.id}
          title={`${stepTitle(step, row.account)}: ${row.entity.name}`}
          description="Look for it on the platform, then say what you found. Countersign checks the platform again either way."
        >
          <Form name="settle" id={step.id}>
            <input type="hidden" name="stepId" value={step.id} />
            {step.op !== 'update' && <Field name="entityId" label="Its id, if it is there" />}
            <Buttons>
              <Button name="outcome" value="applied">
                It is there
              </Button>
              <Button name="outcome" value="retry">
                {view.proposal.voidedAt ? 'Look for it again' : 'Not there: send it again'}
              </Button>
              <Button name="outcome" value="abandon">
                Not there: give it up
              </Button>
            </Buttons>
          </Form>
        </Card>
      ))}
    </>
  );
}
