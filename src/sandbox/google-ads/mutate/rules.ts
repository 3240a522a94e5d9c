import { failure, type Problem } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, listAt } from '../vocabulary/schema.js';
import type { Transaction } from './transaction.js';

export interface Edit {
  /** The account with this request's earlier operations applied. */
  view: Transaction;
  /** Empty for a create. */
  before: Data;
  /** A rule may complete it. */
  after: Data;
  /** The paths that are masked, or that a create sets, in snake_case. */
  mask: string[];
}

/** Throws what Google would, with a path from the resource. */
export type Rule = (edit: Edit) => void;

const LONGEST_NAME = 255;

export const required = (...path: (string | number)[]) =>
  failure('fieldError.REQUIRED', 'The required field was not present.', ...path);

export const needs =
  (...fields: string[]): Rule =>
  ({ after }) => {
    const missing = fields.find((field) => after[camel(field)] === undefined);
    if (missing) throw required(missing);
  };

export const overLimit = (what: string, limit: number, ...path: string[]) =>
  failure(
    'resourceCountLimitExceededError.RESOURCE_LIMIT',
    `This request would exceed a limit on the number of allowed resources: ${limit} ${what}.`,
    ...path,
  );

export const urls: Rule = ({ after, mask }) => {
  const refuse = (code: string, message: string, ...path: (string | number)[]) =>
    failure(`urlFieldError.${code}`, message, ...path);
  for (const [index, url] of mask.includes('final_urls') ? listAt<string>(after, 'finalUrls').entries() : []) {
    if (!/^https?:\/\//i.test(url))
      throw refuse(
        'MISSING_PROTOCOL_IN_FINAL_URL',
        'The final url must start with http:// or https://.',
        'final_urls',
        index,
      );
    if (!URL.canParse(url) || /\s/.test(url))
      throw refuse('MALFORMED_FINAL_URL', 'The final url contains illegal characters.', 'final_urls', index);
    if (!new URL(url).hostname.includes('.'))
      throw refuse('INVALID_TLD_IN_FINAL_URL', 'The final url has an invalid top level domain.', 'final_urls', index);
  }
  if (/^[?&]|\s/.test(String(after.finalUrlSuffix ?? '')))
    throw refuse('FINAL_URL_SUFFIX_MALFORMED', 'The final url suffix cannot begin with ? or &.', 'final_url_suffix');
  if (after.trackingUrlTemplate && !/^(https?:\/\/|\{(unescaped)?lpurl\})/i.test(String(after.trackingUrlTemplate)))
    throw refuse(
      'MISSING_PROTOCOL_IN_TRACKING_URL_TEMPLATE',
      'The tracking url template must start with a protocol or {lpurl}.',
      'tracking_url_template',
    );
};

export const nameAmong =
  (type: ResourceType, duplicate: Problem['code'], longest = LONGEST_NAME): Rule =>
  ({ view, after, mask }) => {
    if (!mask.includes('name')) return;
    const name = String(after.name ?? '');
    if (name.trim() === '') throw required('name');
    if (name.length > longest) throw failure('stringLengthError.TOO_LONG', 'Too long.', 'name');
    if (/[\0\r\n]/.test(name))
      throw failure('stringFormatError.ILLEGAL_CHARS', 'The name has illegal characters.', 'name');
    const peers = view.live(type, view.get(after.campaign)).filter((peer) => peer.experimentType !== 'DRAFT');
    if (peers.some((peer) => peer.name === name && peer.resourceName !== after.resourceName))
      throw failure(duplicate, 'The name is already in use.', 'name');
  };

export const status: Rule = ({ after, mask }) => {
  if (!mask.includes('status')) return;
  if (after.status === undefined)
    throw failure('fieldError.FIELD_CANNOT_BE_CLEARED', 'The field cannot be cleared.', 'status');
  if (after.status !== 'ENABLED' && after.status !== 'PAUSED')
    throw failure('requestError.INVALID_ENUM_VALUE', `Enum value '${after.status}' cannot be used.`, 'status');
};

export const notLastAssetGroup: Rule = ({ view, before }) => {
  if (view.live('asset_group', view.get(before.campaign)).length === 1)
    throw failure(
      'assetGroupError.CANNOT_REMOVE_ALL_ASSET_GROUPS_FROM_CAMPAIGN',
      'A campaign needs at least one asset group.',
    );
};

export const notNegative: Rule = ({ before }) => {
  if (before.negative)
    throw failure('adGroupCriterionError.CANT_UPDATE_NEGATIVE', 'Negative ad group criteria are not updateable.');
};
