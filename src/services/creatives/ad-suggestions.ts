import { copyTestFor } from '../../domain/creatives/copy-test.js';
import type { Voice } from '../../domain/language.js';
import { quoted, resultNoun } from '../../domain/reporting/result-words.js';
import { type AdEvidence, countriesOf } from './ad-evidence.js';
import { adName } from './ad-review.js';

/** One test, on the most shown ad that allows one. */
export function suggestCopyTest(page: AdEvidence[], voice: Voice) {
  for (const evidence of page) {
    const test = evidence.ad.review === 'disapproved' ? null : copyTestFor(evidence.ad.fields);
    if (!test) continue;
    const { account, ad, resultKind } = evidence;
    const what = {
      primary_text_sentences: voice.say(
        'the first two sentences of its text',
        'les deux premières phrases de son texte',
      ),
      headline_and_primary_text: voice.say('its headline and its text', 'son titre et son texte'),
      headline_order: voice.say('its first two headlines', 'ses deux premiers titres'),
      description_order: voice.say('its first two descriptions', 'ses deux premières descriptions'),
    }[test.variable];
    const [name, opening] = [adName(evidence, voice), quoted(voice, test.variant[0] ?? '')];
    const stop = /[.!?]$/.test(test.variant[0] ?? '') ? '' : '.';
    const method = [
      voice.say(
        `Keep the asset, audience, destination and bids the same, split the traffic evenly for at least two weeks, and compare the cost of ${resultNoun(voice, resultKind)}.`,
        `Gardez le visuel, l'audience, la destination et les enchères, partagez le trafic à parts égales pendant au moins deux semaines, puis comparez le coût des ${resultNoun(voice, resultKind)}.`,
      ),
      account.platform === 'google_ads' &&
        voice.say(
          'Google orders the texts itself, so pin the first one in each version.',
          'Google ordonne lui-même les textes : épinglez le premier dans chaque version.',
        ),
    ];
    return {
      answer: voice.say(
        `Test on ${name}: swap ${what}, to open with ${opening}${stop}`,
        `Test sur ${name} : inversez ${what}, pour commencer par ${opening}${stop}`,
      ),
      copyTest: {
        accountId: account.id,
        adId: ad.id,
        ...test,
        hypothesis: voice.say(
          'Another opening may change who stops to read. Nothing measured so far shows which order is better.',
          "Une autre accroche peut changer qui s'arrête pour lire. Rien de ce qui est mesuré ne dit quel ordre est le meilleur.",
        ),
        method: method.filter(Boolean).join(' '),
      },
    };
  }
  return {
    answer: voice.say(
      'No test is proposed: none of these ads is accepted and has two texts that can change places.',
      "Aucun test n'est proposé : aucune de ces annonces n'est à la fois acceptée et dotée de deux textes à inverser.",
    ),
  };
}

export function suggestTransfer(page: AdEvidence[], destination: string, voice: Voice) {
  const regions = ['en', 'fr'].map((language) => new Intl.DisplayNames(language, { type: 'region' }));
  const isDestination = (code: string) =>
    [code, ...regions.map((names) => (/^[A-Z]{2}$/.test(code) ? names.of(code) : code))].some(
      (name) => name?.toLowerCase() === destination.toLowerCase(),
    );
  const there = page.filter((evidence) => countriesOf(evidence).some(isDestination)).map(({ ad }) => ad.id);
  const place = quoted(voice, destination);
  const answer = [
    voice.say(
      `For ${place}, keep the asset and the copy as they are, so that only the market changes. Results so far are not evidence for that market.`,
      `Pour ${place}, gardez le visuel et le texte tels quels, afin que seul le marché change. Les résultats obtenus ne valent pas preuve pour ce marché.`,
    ),
    there.length > 0 &&
      voice.say(`Ads already set to run there: ${there.length}.`, `Annonces qui le ciblent déjà : ${there.length}.`),
  ];
  return {
    answer: answer.filter(Boolean).join(' '),
    transfer: {
      destination,
      alreadyTargetedBy: there,
      keep: page.map(({ ad }) => ({ adId: ad.id, ...ad.fields })),
      toCheck: [
        voice.say(
          'People there read the language of the copy. Nothing was translated.',
          "La langue du texte y est comprise. Rien n'a été traduit.",
        ),
        voice.say(
          "The offer, prices, delivery and landing page hold there, and the ad meets that market's rules.",
          "L'offre, les prix, la livraison et la page de destination y sont valables, et l'annonce respecte les règles de ce marché.",
        ),
        voice.say(
          'The account that will run it has the image or video.',
          "Le compte qui la diffusera dispose de l'image ou de la vidéo.",
        ),
      ],
    },
  };
}
