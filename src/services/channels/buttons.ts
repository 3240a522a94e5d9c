import type { Letter } from '../../domain/channels/letter.js';
import { isSameSecret } from '../../domain/digest.js';
import type { Delivery } from '../../store/channels/messages.js';
import type { Deps } from '../deps.js';

export interface Press {
  decision: 'approve' | 'decline';
  actionId: string;
  planHash: string;
  channelId: string;
  /** Of the message that it was sent in. */
  fingerprint: string;
}

/** Signed, since whoever knows a web hook could otherwise post a button for one proposal under the text of another. */
function signed({ keyring }: Deps, { decision, actionId, planHash, channelId, fingerprint }: Press): string {
  const text = [decision, actionId, planHash, channelId, fingerprint].join('.');
  return `${text}.${keyring.sign('slack button', text)}`;
}

export function withButtons(
  deps: Deps,
  letter: Letter,
  { asksFor, channelId, message: { decision } }: Delivery,
): Letter {
  const { slack } = deps.messengers;
  if (!asksFor || !decision || !slack.signingSecret) return letter;
  const buttoned = (valueFor: (choice: Press['decision']) => string) => ({
    ...letter,
    buttons: { approve: decision.isWhole ? valueFor('approve') : undefined, decline: valueFor('decline') },
  });
  const fingerprint = slack.fingerprintOf(buttoned(String));
  const press = { actionId: asksFor, planHash: decision.planHash, channelId, fingerprint };
  return buttoned((choice) => signed(deps, { ...press, decision: choice }));
}

/** What a button stands for, if we made it. */
export function readButton(deps: Deps, value: string): Press | undefined {
  const [decision, actionId = '', planHash = '', channelId = '', fingerprint = ''] = value.split('.');
  if (decision !== 'approve' && decision !== 'decline') return undefined;
  const press = { decision, actionId, planHash, channelId, fingerprint } as const;
  return isSameSecret(signed(deps, press), value) ? press : undefined;
}
