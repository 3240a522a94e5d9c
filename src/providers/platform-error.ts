import { clipped, visibleText } from '../domain/text.js';

export type PlatformErrorKind =
  /** Refused for now, by the platform or by our own quota. */
  | 'throttled'
  /** Refused until the account is connected again. */
  | 'unauthorized'
  /** The request never left. */
  | 'unsent'
  /** The request may or may not have taken effect. */
  | 'unknown'
  | 'too_much_data'
  | 'not_found'
  | 'refused';

export interface PlatformErrorDetails {
  code?: string;
  field?: string;
  traceId?: string;
  retryAfterMs?: number;
}

/** Its message is safe to show: it holds no secret. */
export class PlatformError extends Error {
  override readonly name = 'PlatformError';

  constructor(
    readonly kind: PlatformErrorKind,
    message: string,
    readonly details: PlatformErrorDetails = {},
  ) {
    super(message);
  }

  /** Asking again in the same way will get the same answer. */
  get permanent(): boolean {
    return this.kind === 'refused' || this.kind === 'not_found' || this.kind === 'too_much_data';
  }

  get reason(): { code: string; message: string } {
    return { code: `platform_${this.kind}`, message: this.message };
  }
}

export interface Failure {
  error: PlatformError;
  /** Set when everything that draws on the same quota must wait. */
  blockedForMs?: number;
}

/** A platform's own words, fit to show. They can quote a malformed token back. */
export const quoted = (said: string, secrets: string[]): string =>
  clipped(visibleText(secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), said)), 1000);

/** Hands back a platform's error as a value, for callers that act on its kind. */
export async function attempt<T>(call: Promise<T>): Promise<T | PlatformError> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof PlatformError) return error;
    throw error;
  }
}
