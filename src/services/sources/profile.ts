import type { Provider } from '../../domain/access/connection.js';
import { present } from '../../domain/collections.js';
import { dayIn } from '../../domain/days.js';
import { storable } from '../../domain/sources/storable.js';
import { termsOf } from '../../providers/catalogue.js';
import type { Access } from '../../providers/platform.js';
import { PlatformError } from '../../providers/platform-error.js';
import type { RecordSource, SourceProfile } from '../../providers/record-source.js';
import type { Db } from '../../store/database.js';
import { saveSource } from '../../store/sources/sources.js';
import type { Deps } from '../deps.js';

export const recordSourceOf = (deps: Deps, provider: Provider): RecordSource =>
  present(deps.recordSources[provider], `connector for ${provider}`);

export async function identify(
  deps: Deps,
  provider: Provider,
  access: Access,
  knownExternalId?: string,
): Promise<SourceProfile> {
  const profile = await recordSourceOf(deps, provider).identify(access, knownExternalId);
  if (knownExternalId && profile.externalId !== knownExternalId)
    throw new PlatformError('unauthorized', 'Its secret now belongs to another account. Connect that one anew.');
  try {
    dayIn(profile.timeZone, deps.clock.now());
  } catch {
    throw new PlatformError('refused', `${termsOf(provider).name} named a time zone that is not known here.`);
  }
  return { ...profile, name: storable(profile.name) };
}

export const streamNamesOf = (deps: Deps, provider: Provider): string[] =>
  recordSourceOf(deps, provider).streams.map(({ name }) => name);

export const saveProfile = (deps: Deps, db: Db, id: string, provider: Provider, profile: SourceProfile) =>
  saveSource(db, id, profile, streamNamesOf(deps, provider));
