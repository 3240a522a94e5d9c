import { splitTestIn } from '../../../domain/campaigns/split-test.js';
import { splitTestPath } from '../../../services/campaigns/split-tests/state.js';
import type { Proposal } from '../../../store/changes/proposals.js';
import { Notice } from '../ui/index.js';

/** On the review page of the proposal that creates a test's variants. */
export function SplitTestLink({ proposal }: { proposal: Proposal }) {
  if (!splitTestIn(proposal.plan)) return null;
  return (
    <Notice tone="info">
      <a href={splitTestPath(proposal.id)}>Open the test's page</a> to launch it and to follow its result.
    </Notice>
  );
}
