import { z } from 'zod';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { unique } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { LOCATION_TYPES } from '../../../providers/research.js';
import { openAccount } from '../../../services/access/account-client.js';
import { accountId, country, text } from '../../inputs.js';
import { defineTool, READ } from '../../tool.js';

const age = z.int().min(13).max(65);
// Not strict, so that an option of targeting_options can be passed whole.
const option = z.object({ id: z.string().regex(/^\d{1,32}$/, 'Use an id from targeting_options') });
const options = z.array(option).max(50).optional();
const place = z.object({ id: text(64), type: z.enum(LOCATION_TYPES) });

const idsOf = (chosen: { id: string }[] = []) => unique(chosen.map(({ id }) => id));

export const audienceEstimate = defineTool({
  name: 'audience_estimate',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    'Ask Meta how many people match a targeting: an estimate, not measured reach. Give countries, locations or ' +
    'customAudiences. The lists take options from targeting_options. A person must match every list, and any one ' +
    'item of it; countries and locations are one list.',
  input: z.strictObject({
    accountId,
    ageMinimum: age,
    ageMaximum: age.describe('65 means 65 and over'),
    countries: z.array(country).max(100).optional(),
    genders: z
      .array(z.literal([1, 2]))
      .max(2)
      .optional()
      .describe('1 men, 2 women. By default, everyone'),
    interests: options,
    locations: z.array(place).max(50).optional(),
    languages: options,
    customAudiences: options,
  }),
  output: z.object({
    accountId: z.string(),
    available: z.boolean(),
    lowerBound: z.number().nullable(),
    upperBound: z.number().nullable(),
    note: z.string(),
  }),
  async run(input, call) {
    const { ageMinimum: ageMin, ageMaximum: ageMax, countries = [], locations = [] } = input;
    const account = requirePlatform((await call.reach()).require(input.accountId), 'meta');
    const customAudienceIds = idsOf(input.customAudiences);
    if (ageMin > ageMax)
      throw new Refusal('invalid_audience', `ageMinimum: ${ageMin} is above ageMaximum, ${ageMax}. Swap them.`);
    if (countries.length + locations.length + customAudienceIds.length === 0)
      throw new Refusal(
        'invalid_audience',
        'countries: say where the people are, with countries, locations or customAudiences.',
      );

    const estimate = await openAccount(call.deps, account, 'read').estimateAudience?.({
      ageMin,
      ageMax,
      countries,
      locations,
      customAudienceIds,
      genders: unique(input.genders ?? []),
      interestIds: idsOf(input.interests),
      languageIds: idsOf(input.languages),
    });
    return {
      accountId: account.id,
      available: Boolean(estimate),
      lowerBound: estimate?.least ?? null,
      upperBound: estimate?.most ?? null,
      note: estimate
        ? "Meta's estimate of the people who match, with Advantage+ audience off. How many an ad reaches depends on its budget and bid."
        : 'Meta gives no estimate for this targeting, which does not mean that it is empty. A custom audience may be too small or still filling.',
    };
  },
});
