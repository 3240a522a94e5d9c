import type { ChannelKind } from '../../domain/channels/channel.js';
import { type Letter, letterOf } from '../../domain/channels/letter.js';
import type { Message } from '../../domain/channels/message.js';
import { present } from '../../domain/collections.js';
import { attempt, type PlatformError } from '../../providers/platform-error.js';
import { getSender } from '../../store/channels/channels.js';
import type { Deps } from '../deps.js';

/** Sends in the name of one workspace. */
export interface Sender {
  /** Set for a sandbox workspace, which reaches nothing else. */
  simulatorUrl: string | undefined;
  letter(id: string, message: Message): Letter;
  /** One attempt. A string is a warning about a message that was taken. */
  send(kind: ChannelKind, target: string, letter: Letter): Promise<PlatformError | string | undefined>;
}

export async function senderFor({ db, messengers, publicUrl }: Deps, workspaceId: string): Promise<Sender> {
  const workspace = await getSender(db, workspaceId);
  const simulatorUrl = workspace.kind === 'sandbox' ? present(workspace.url, "sandbox's address") : undefined;
  return {
    simulatorUrl,
    letter: (id, message) => letterOf(id, message, { workspace, publicUrl }),
    send: (kind, target, letter) => attempt(messengers[kind].send({ target, simulatorUrl }, letter)),
  };
}
