import { HELD } from '../../../domain/changes/restores.js';
import { SANDBOX_NOTICE } from '../../../mcp/result.js';
import { useFrame, workspacePath } from '../frame.js';
import { Marked } from './blocks.js';

/** What holds for the whole workspace, above each of its pages. */
export function Banners({ sandbox }: { sandbox: boolean }) {
  const { workspace, visitor } = useFrame();
  return (
    <section aria-label="Notices">
      {visitor?.isHeld && (
        <p class="banner bad">
          <span>
            <Marked text={HELD.message} />
          </span>
        </p>
      )}
      {sandbox && <p class="banner warn">{SANDBOX_NOTICE}</p>}
      {workspace?.frozenAt && (
        <p class="banner info">
          The workspace {workspace.name} is frozen. <a href={workspacePath(workspace, '/accounts')}>See the freeze</a>
        </p>
      )}
    </section>
  );
}
