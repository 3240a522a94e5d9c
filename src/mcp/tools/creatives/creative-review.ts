import { z } from 'zod';
import { VOICES, type Voice } from '../../../domain/language.js';
import { Refusal } from '../../../domain/refusal.js';
import { dataCaveats } from '../../../domain/reporting/findings/data-state.js';
import { standardFor } from '../../../domain/reporting/findings/standard.js';
import { type AdEvidence, adEvidence } from '../../../services/creatives/ad-evidence.js';
import { adName, reviewAd } from '../../../services/creatives/ad-review.js';
import { suggestCopyTest, suggestTransfer } from '../../../services/creatives/ad-suggestions.js';
import { WINDOW_DAYS } from '../../../services/creatives/window.js';
import { currentStandard } from '../../../store/reporting/standards.js';
import { language, responseMode, text } from '../../inputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { accountsOn, adPage, adRow, adSelection, creative, fatigue, pageBytes, showAd } from './ad-shapes.js';

const ADS_IN_ANSWER = 3;
const sentences = z.array(z.string());

const limitsIn = (voice: Voice) => [
  voice.say(
    'The images and videos themselves were not looked at. Only their ids, the copy and the figures were.',
    "Les images et les vidéos elles-mêmes n'ont pas été examinées : seuls leurs identifiants, les textes et les chiffres l'ont été.",
  ),
  voice.say(
    'The platform chooses who sees each ad, so a difference does not show that the creative caused it. The last days may still gain conversions.',
    'La plateforme choisit qui voit chaque annonce : un écart ne prouve pas que la création en est la cause. Les derniers jours peuvent encore gagner des conversions.',
  ),
  voice.say(
    'Countries are settings, not delivery. No campaign was prepared.',
    "Les pays sont des réglages, pas la diffusion. Aucune campagne n'a été préparée.",
  ),
];

export const creativeReview = defineTool({
  name: 'creative_review',
  area: 'creatives',
  access: READ,
  narrows: true,
  description:
    'Review Meta and Google ads, the most shown first: copy, asset ids, goal, 14 days of figures against their ad group, fatigue and limits. ' +
    'copy_test proposes one test of the order of the text. market_transfer keeps the asset and copy for a destination. It prepares no campaign.',
  input: z.strictObject({
    language,
    responseMode,
    focus: z.enum(['review', 'copy_test', 'market_transfer']).optional(),
    destination: text(100).optional().describe('The market, for market_transfer'),
    ...adSelection,
  }),
  output: z.object({
    answer: z.string(),
    ...adPage.partial({ accounts: true, notes: true, limits: true }).shape,
    copyTest: z
      .object({
        accountId: z.string(),
        adId: z.string(),
        variable: z.string(),
        control: sentences,
        variant: sentences,
        hypothesis: z.string(),
        method: z.string(),
      })
      .optional(),
    transfer: z
      .object({
        destination: z.string(),
        alreadyTargetedBy: z.array(z.string()),
        keep: z.array(z.object({ adId: z.string(), ...creative.shape })),
        toCheck: sentences,
      })
      .optional(),
    ads: z
      .array(
        adRow.extend({
          versusAdGroup: z.string(),
          fatigue,
          facts: sentences,
          hypotheses: sentences,
          unknowns: sentences,
        }),
      )
      .optional(),
  }),
  async run(
    { language, responseMode, destination, accountIds, adIds, limit, offset, ...input },
    { deps, principal, reach },
  ) {
    const focus = input.focus ?? (destination ? 'market_transfer' : 'review');
    if (focus === 'market_transfer' && !destination)
      throw new Refusal('destination_required', 'destination: name the market to transfer to, such as Canada.');
    const voice = VOICES[language];
    const { accounts } = (await reach()).narrowedTo(accountIds);
    const standard = await currentStandard(deps.db, principal.workspace.id);
    const review = (one: AdEvidence) => reviewAd(one, standardFor(standard, one.account.id), voice);
    const { evidence, ...found } = await adEvidence(deps.db, accounts, { adIds, limit: limit ?? 5, offset });
    // A transfer repeats the copy.
    const bytes = pageBytes(limit).bytes / (focus === 'market_transfer' ? 1.5 : 1);
    const { items: ads } = pageOf(evidence, { bytes }, (one) => ({ ...showAd(one), ...review(one) }));
    const page = evidence.slice(0, ads.length);
    const notes = dataCaveats(accounts, deps.clock.now(), voice);

    const respond = () => {
      if (ads.length === 0)
        return {
          answer: voice.say(
            'There is not enough data: no ad was found.',
            "Pas assez de données : aucune annonce n'a été trouvée.",
          ),
        };
      if (focus === 'copy_test') return suggestCopyTest(page, voice);
      if (focus === 'market_transfer' && destination) return suggestTransfer(page, destination, voice);
      const told = page.slice(0, ADS_IN_ANSWER).map((one) => {
        const { facts, hypotheses, unknowns } = review(one);
        const guesses = hypotheses.map((guess) => voice.say(`Hypothesis: ${guess}`, `Hypothèse : ${guess}`));
        return `${adName(one, voice)}${voice.say(':', ' :')} ${[...facts, ...unknowns, ...guesses].join(' ')}`;
      });
      const scope = voice.say(
        `Ads reviewed over ${WINDOW_DAYS} days: ${ads.length} of ${found.adCount}, the most shown first.`,
        `Annonces examinées sur ${WINDOW_DAYS} jours : ${ads.length} sur ${found.adCount}, les plus diffusées d'abord.`,
      );
      return { answer: [scope, ...told].join(' ') };
    };
    const { answer, ...suggestion } = respond();
    const brief = {
      answer: [answer, ...notes].join(' '),
      ...found,
      nextOffset: offset + ads.length < found.adCount ? offset + ads.length : null,
    };
    if (responseMode === 'answer') return brief;
    return { ...brief, ...suggestion, accounts: accountsOn(page), ads, notes, limits: limitsIn(voice) };
  },
});
