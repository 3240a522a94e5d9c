import type { Letter } from '../domain/channels/letter.js';

export interface Address {
  /** A web hook's path, or recipients. */
  target: string;
  /** Set for a sandbox workspace, whose messages go there and nowhere else. */
  simulatorUrl?: string;
}

export interface Messenger {
  /** Why it cannot send outside a sandbox, if it cannot. */
  unavailable?: string;
  /**
   * One attempt. It fails with a `PlatformError` that names no target, of the kind `not_found` if the target is gone.
   * Returns a warning if only some recipients were taken.
   */
  send(address: Address, letter: Letter): Promise<string | undefined>;
}

/** A message as Slack hands it back with a click. */
export interface ClickedMessage {
  blocks?: unknown[];
  attachments?: unknown[];
}

export interface SlackApp extends Messenger {
  /** Set when the operator has a Slack app, whose requests it proves. */
  signingSecret?: string;
  /** Stands for all that a letter shows, but not for its buttons' values. */
  fingerprintOf(letter: Letter): string;
  /** Whether a message shows just what the letter of that fingerprint did. */
  shows(message: ClickedMessage, fingerprint: string): boolean;
  /** The body of an answer that only the person who acted sees. */
  privately(text: string): object;
  /** Answers a click: in place of its message, or to the person who clicked alone. */
  respond(responseUrl: string, answer: Letter | string, simulatorUrl?: string): Promise<void>;
}

export interface Messengers {
  slack: SlackApp;
  discord: Messenger;
  email: Messenger;
}
