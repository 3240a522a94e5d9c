import type { Letter } from '../../domain/channels/letter.js';
import { isSameSecret } from '../../domain/digest.js';
import type { Delivery } from '../../store/channels/messages.js';
import type { Deps } from '../deps.js';

export interface Press {
  decision: 'approve' | 'decline';
  actionId: string;
  planHash: string;
  channelId: string;
}

/** Signed, since whoever knows a web hook could otherwise post a button for one proposal under the text of another. */
function signed({ keyring }: Deps, { decision, actionId, planHash, channelId }: Press): string {
  const text = [decision, actionId, planHash, channelId].join('.');
  return `${text}.${keyring.sign('slack button', text)}`;
}

export function buttonsFor(deps: Deps, { asksFor, channelId, message: { decision } }: Delivery): Letter['buttons'] {
  if (!asksFor || !decision || !deps.messengers.slack.signingSecret) return undefined;
  const press = { actionId: asksFor, planHash: decision.planHash, channelId };
  return {
    approve: decision.isWhole ? signed(deps, { ...press, decision: 'approve' }) : undefined,
    decline: signed(deps, { ...press, decision: 'decline' }),
  };
}

/** What a button stands for, if we made it. */
export function readButton(deps: Deps, value: string): Press | undefined {
  const [decision, actionId = '', planHash = '', channelId = ''] = value.split('.');
  if (decision !== 'approve' && decision !== 'decline') return undefined;
  const press = { decision, actionId, planHash, channelId } as const;
  return isSameSecret(signed(deps, press), value) ? press : undefined;
}
