import { type AdAccount, coverageOf, type Platform } from '../../access/account.js';
import { addDays, dayIn, daysBefore, gapsIn } from '../../days.js';
import type { Voice } from '../../language.js';
import { quoted } from '../result-words.js';

const NAMES_SHOWN = 10;

/** A mirror that misses more than yesterday is too old to move a budget on. */
export const isStale = ({ coveredTo, timeZone }: AdAccount, now: Date): boolean =>
  coveredTo !== null && coveredTo < addDays(dayIn(timeZone, now), -1);

export const holdsMonth = (account: AdAccount): boolean =>
  account.coveredTo !== null && gapsIn(daysBefore(account.coveredTo, 28), coverageOf(account)).length === 0;

const ATTRIBUTION_IN_FRENCH: Record<Platform, string> = {
  meta: "Le paramètre d'attribution de chaque ensemble, comme dans le Gestionnaire de publicités (par défaut 7 jours après un clic, 1 jour après une vue)",
  google_ads:
    'La colonne Conversions de Google : les actions principales, chacune selon sa fenêtre et son modèle, datées du clic',
};

/** Takes the adapter's account of how results are attributed, which is in English. */
export const attributionIn = (voice: Voice, platform: Platform, english: string): string =>
  voice.say(english, ATTRIBUTION_IN_FRENCH[platform]);

/** What limits any analysis of these accounts, naming them. */
export function dataCaveats(accounts: AdAccount[], now: Date, voice: Voice): string[] {
  function naming(isConcerned: (account: AdAccount) => unknown, en: string, fr: string): string[] {
    const names = accounts.filter(isConcerned).map(({ name }) => quoted(voice, name));
    const more = names.length > NAMES_SHOWN ? ` (+${names.length - NAMES_SHOWN})` : '';
    return names.length > 0
      ? [`${voice.say(`${en}:`, `${fr} :`)} ${names.slice(0, NAMES_SHOWN).join(', ')}${more}.`]
      : [];
  }
  return [
    ...naming(
      ({ coveredTo }) => !coveredTo,
      'Not analysed, because the first sync has not finished',
      'Non analysé, car la première synchronisation est inachevée',
    ),
    ...naming(
      (account) => isStale(account, now),
      'The last sync is over a day old, so this describes the past',
      "La dernière synchronisation a plus d'un jour, ceci décrit donc le passé",
    ),
    ...naming(({ syncError }) => syncError, 'The last sync failed', 'La dernière synchronisation a échoué'),
    ...naming(
      (account) => account.coveredTo && !holdsMonth(account),
      'Fewer than 28 days are synced, so only settings were checked',
      'Moins de 28 jours sont synchronisés, seuls les réglages ont donc été vérifiés',
    ),
  ];
}
