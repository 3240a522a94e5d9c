import { randomBytes } from 'node:crypto';
import type { ServiceReply } from '../service.js';
import type { Data } from './vocabulary/schema.js';

export const VERSION = 'v26';

const STATUS_NAMES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
};

const STATUS_OF_FAMILY: Record<string, [status: number, message: string]> = {
  authenticationError: [401, 'Request is missing required authentication credential.'],
  authorizationError: [403, 'The caller does not have permission'],
  quotaError: [429, 'Resource has been exhausted (e.g. check quota).'],
  internalError: [500, 'Internal error encountered.'],
};

export const requestId = (): string => randomBytes(16).toString('base64url');

/** What Google's front end answers by itself, without a GoogleAdsFailure. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  protected details(_requestId: string): Data[] | undefined {
    return undefined;
  }

  /** A stream's errors come in an array, as its results do. */
  toReply(isStream: boolean): ServiceReply {
    const { status, message } = this;
    const id = requestId();
    const body = { error: { code: status, message, status: STATUS_NAMES[status], details: this.details(id) } };
    return { status, headers: { 'request-id': id }, body: isStream ? [body] : body };
  }
}

export interface Problem {
  /** Such as `queryError.UNRECOGNIZED_FIELD`. */
  code: `${string}Error.${string}`;
  message: string;
  /** Field names in snake_case, each followed by its index if it has one. */
  path?: (string | number)[];
  details?: Data;
}

export class AdsFailure extends ApiError {
  constructor(readonly problems: Problem[]) {
    const family = problems[0]?.code.split('.')[0] ?? '';
    super(...(STATUS_OF_FAMILY[family] ?? [400, 'Request contains an invalid argument.']));
  }

  override details(requestId?: string): Data[] {
    const errors = this.problems.map(({ code, message, path, details }) => ({
      errorCode: Object.fromEntries([code.split('.')]),
      message,
      location: path && { fieldPathElements: pathElements(path) },
      details,
    }));
    return [
      { '@type': `type.googleapis.com/google.ads.googleads.${VERSION}.errors.GoogleAdsFailure`, errors, requestId },
    ];
  }
}

const pathElements = (path: (string | number)[]) =>
  path.flatMap((fieldName, place) => {
    const next = path[place + 1];
    return typeof fieldName === 'number' ? [] : { fieldName, index: typeof next === 'number' ? next : undefined };
  });

export const failure = (code: Problem['code'], message: string, ...path: (string | number)[]): AdsFailure =>
  new AdsFailure([{ code, message, path: path.length > 0 ? path : undefined }]);

/** Runs `work`, and adds what it refuses to `problems`. */
export function collecting<T>(problems: Problem[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof AdsFailure)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

/** Runs every check, and refuses with all that they found. */
export function checkAll(checks: (() => void)[]): void {
  const problems: Problem[] = [];
  for (const check of checks) collecting(problems, check);
  if (problems.length > 0) throw new AdsFailure(problems);
}

/** Runs `work`, and places what it refuses under `path`. */
export function at<T>(path: (string | number)[], work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof AdsFailure)) throw error;
    throw new AdsFailure(error.problems.map((problem) => ({ ...problem, path: [...path, ...(problem.path ?? [])] })));
  }
}

export function throttled(rateName: string, seconds: number): AdsFailure {
  const quotaErrorDetails = { rateScope: 'ACCOUNT', rateName, retryDelay: `${seconds}s` };
  const message = `Too many requests. Retry in ${seconds} seconds.`;
  return new AdsFailure([{ code: 'quotaError.RESOURCE_EXHAUSTED', message, details: { quotaErrorDetails } }]);
}

export const notFound = (...path: string[]): AdsFailure =>
  failure('mutateError.RESOURCE_NOT_FOUND', 'Resource was not found.', ...path);

export const outOfContext = (...path: string[]): AdsFailure =>
  failure(
    'contextError.OPERATION_NOT_PERMITTED_FOR_CONTEXT',
    'The operation is not allowed for the given context.',
    ...path,
  );

export const queryError = (code: string, message: string): AdsFailure => failure(`queryError.${code}`, message);

export const unauthenticated = (): ApiError =>
  new ApiError(401, 'Request had invalid authentication credentials. Expected OAuth 2 access token.');
