import { confirmLink, startLinking } from '../../../services/channels/slack-links.js';
import { deleteLink, findLinkCode, findLinkOfMember } from '../../../store/channels/slack.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { SlackPage } from './slack-page.js';

export function slackLinkRoutes({ deps, page }: ConsoleKit): void {
  async function show(visit: Visit, code?: string) {
    const { member } = visit;
    const [link, pending] = await Promise.all([
      findLinkOfMember(deps.db, member),
      findLinkCode(deps.db, member, deps.clock.now()),
    ]);
    return <SlackPage {...{ visit, link, pending, code }} />;
  }

  page('/slack', (visit) => show(visit))
    .onForm('start', async (visit) => show(visit, await startLinking(deps, visit.member)))
    .onForm('confirm', async (visit, form) => {
      await confirmLink(deps, visit.member, form.get('id') ?? '');
      return 'Linked. Your clicks in Slack now decide as you.';
    })
    .onForm('unlink', async (visit) => {
      await deleteLink(deps.db, visit.member);
      return 'No Slack user can decide as you.';
    });
}
