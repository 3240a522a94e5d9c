import type { Fields } from '../../campaigns/fields.js';
import type { Voice } from '../../language.js';
import type { ResultKind } from '../figures.js';
import { quoted, resultNoun } from '../result-words.js';
import type { Campaign, MirroredEntity, Snapshot } from './snapshot.js';

export const FAMILIES = ['creative', 'targeting', 'tracking', 'fatigue', 'health'] as const;
/** From the least to the most severe. */
export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export const CLASSIFICATIONS = ['provider_issue', 'policy_difference', 'hypothesis', 'unknown'] as const;

export type Family = (typeof FAMILIES)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Classification = (typeof CLASSIFICATIONS)[number];

/** It is stored as JSON, so every number is finite. */
export type Evidence = Record<string, string | number | string[] | null>;

/** The first four set fields, which each hit gives. The others are a call of a proposal tool. */
export type FixKind = 'utm_tags' | 'enhancements' | 'placements' | 'tracking' | 'pause' | 'raise_budget';

/** One entity that a rule found wanting. */
export interface Hit<E = Evidence> {
  entity: Pick<MirroredEntity, 'type' | 'id' | 'fields'>;
  evidence: E;
  /** The values that would fix it. */
  set?: Fields;
  /** The rule's fix does not suit this one. */
  isManual?: boolean;
}

/** The words and numbers of one account's sentences. */
export interface Wording {
  voice: Voice;
  say(en: string, fr: string): string;
  money(amount: number): string;
  /** The entity's name, quoted. */
  name: string;
  /** What the campaign's results are, in the plural and the singular. */
  results: string;
  result: string;
  /** So many of them. */
  counted(count: number): string;
}

export interface Rule<E = Evidence> {
  id: string;
  severity: Severity;
  classification: Classification;
  fix?: FixKind;
  /** It reads figures, so it is left out until the mirror holds a whole month. */
  needsFigures?: true;
  /** Called for each campaign that runs. The worst hit comes first. */
  find(campaign: Campaign, snapshot: Snapshot): Hit<E>[];
  describe(evidence: E, wording: Wording): string;
  advice: { en: string; fr: string };
}

export const defineRule = <E extends Evidence>(rule: Rule<E>): Rule => rule;

/** A hit for each entity of which `examine` has something to say. */
export function hitsAmong<Entity extends Hit['entity'], E>(
  entities: Entity[],
  examine: (entity: Entity) => Omit<Hit<E>, 'entity'> | false | null | undefined,
): Hit<E>[] {
  return entities.flatMap((entity) => {
    const found = examine(entity);
    return found ? { entity, ...found } : [];
  });
}

export function wordingFor(voice: Voice, currency: string, name: string, kind: ResultKind): Wording {
  const [result, results] = [resultNoun(voice, kind, 1), resultNoun(voice, kind)];
  return {
    voice,
    say: (en, fr) => voice.say(en, fr),
    money: (amount) => voice.money(amount, currency),
    name: quoted(voice, name),
    result,
    results,
    counted: (count) => `${voice.number(count)} ${resultNoun(voice, kind, count)}`,
  };
}
