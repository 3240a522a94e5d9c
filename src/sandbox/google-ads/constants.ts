import { present } from '../../domain/collections.js';
import type { ResourceType } from './vocabulary/fields.js';
import type { Data } from './vocabulary/schema.js';

const CURRENCIES = [
  { code: 'USD', name: 'US Dollar', symbol: '$', billableUnitMicros: '10000' },
  { code: 'EUR', name: 'Euro', symbol: '€', billableUnitMicros: '10000' },
  { code: 'GBP', name: 'British Pound', symbol: '£', billableUnitMicros: '10000' },
  { code: 'JPY', name: 'Japanese Yen', symbol: '¥', billableUnitMicros: '1000000' },
];

export const billableUnit = (currency: string): number =>
  Number(
    present(
      CURRENCIES.find(({ code }) => code === currency),
      currency,
    ).billableUnitMicros,
  );

export const DEMAND_GEN_FLOOR_UNITS = 500;

/** By the channel of their campaign. Demand Gen's ad groups have no type. */
export const GROUP_TYPES: Record<string, string> = { SEARCH: 'SEARCH_STANDARD', DISPLAY: 'DISPLAY_STANDARD' };

const LANGUAGES = [
  [1000, 'en', 'English'],
  [1001, 'de', 'German'],
  [1002, 'fr', 'French'],
  [1003, 'es', 'Spanish'],
  [1004, 'it', 'Italian'],
  [1005, 'ja', 'Japanese'],
  [1009, 'da', 'Danish'],
  [1010, 'nl', 'Dutch'],
  [1011, 'fi', 'Finnish'],
  [1012, 'ko', 'Korean'],
  [1013, 'no', 'Norwegian'],
  [1014, 'pt', 'Portuguese'],
  [1015, 'sv', 'Swedish'],
  [1017, 'zh_CN', 'Chinese (simplified)'],
  [1018, 'zh_TW', 'Chinese (traditional)'],
  [1019, 'ar', 'Arabic'],
  [1021, 'cs', 'Czech'],
  [1023, 'hi', 'Hindi'],
  [1024, 'hu', 'Hungarian'],
  [1027, 'iw', 'Hebrew'],
  [1030, 'pl', 'Polish'],
  [1037, 'tr', 'Turkish'],
] as const;

type Place = [id: number, canonicalName: string, countryCode: string, type: string, reach: number, parent?: number];

const PLACES: Place[] = [
  [2840, 'United States', 'US', 'Country', 290_000_000],
  [2124, 'Canada', 'CA', 'Country', 35_000_000],
  [2826, 'United Kingdom', 'GB', 'Country', 62_000_000],
  [2250, 'France', 'FR', 'Country', 58_000_000],
  [2056, 'Belgium', 'BE', 'Country', 10_000_000],
  [2276, 'Germany', 'DE', 'Country', 74_000_000],
  [2724, 'Spain', 'ES', 'Country', 43_000_000],
  [2380, 'Italy', 'IT', 'Country', 50_000_000],
  [2392, 'Japan', 'JP', 'Country', 105_000_000],
  [2036, 'Australia', 'AU', 'Country', 24_000_000],
  [21137, 'California,United States', 'US', 'State', 36_000_000, 2840],
  [21167, 'New York,United States', 'US', 'State', 19_000_000, 2840],
  [21176, 'Texas,United States', 'US', 'State', 27_000_000, 2840],
  [1023191, 'New York,New York,United States', 'US', 'City', 12_000_000, 21167],
  [1026651, 'Paris,Texas,United States', 'US', 'City', 40_000, 21176],
  [1006094, 'Paris,Ile-de-France,France', 'FR', 'City', 9_000_000, 2250],
  [1006886, 'London,England,United Kingdom', 'GB', 'City', 14_000_000, 2826],
  [1003854, 'Berlin,Germany', 'DE', 'City', 4_000_000, 2276],
];

/** ISO numbers that `Intl` still maps to a successor, and those of the countries where Google sells no ads. */
const NO_COUNTRY = [
  62, 172, 200, 230, 249, 278, 280, 530, 532, 536, 582, 720, 736, 810, 830, 886, 890, 891, 192, 364, 408,
];
const REGION_NAMES = new Intl.DisplayNames('en', { type: 'region' });

/** Google numbers a country 2000 above its ISO 3166 number. */
const OTHER_COUNTRIES = Array.from({ length: 900 }, (_, number) => number).flatMap((number): Place[] => {
  const code = new Intl.Locale(`und-${String(number).padStart(3, '0')}`).region ?? '';
  const isLeftOut = NO_COUNTRY.includes(number) || PLACES.some(([id]) => id === 2000 + number);
  return isLeftOut || !/^[A-Z]{2}$/.test(code)
    ? []
    : [[2000 + number, REGION_NAMES.of(code) ?? code, code, 'Country', 5_000_000]];
});

export const GEO_TARGETS = [...PLACES, ...OTHER_COUNTRIES].map(
  ([id, canonicalName, countryCode, targetType, reach, parent]) => ({
    reach,
    constant: {
      resourceName: `geoTargetConstants/${id}`,
      id: String(id),
      name: canonicalName.replace(/,.*/, ''),
      canonicalName,
      countryCode,
      targetType,
      status: 'ENABLED',
      parentGeoTarget: parent && `geoTargetConstants/${parent}`,
    },
  }),
);

/** The resources that are the same for every customer. */
export const CONSTANTS: Partial<Record<ResourceType, Data[]>> = {
  currency_constant: CURRENCIES.map((currency) => ({
    resourceName: `currencyConstants/${currency.code}`,
    ...currency,
    demandGenInfo: { minimumBudgetPerDayMicros: String(DEMAND_GEN_FLOOR_UNITS * Number(currency.billableUnitMicros)) },
  })),
  language_constant: LANGUAGES.map(([id, code, name]) => ({
    resourceName: `languageConstants/${id}`,
    id: String(id),
    code,
    name,
    targetable: true,
  })),
  geo_target_constant: GEO_TARGETS.map(({ constant }) => constant),
};

const BY_NAME = new Map(Object.values(CONSTANTS).flatMap((all) => all.map((one) => [one.resourceName, one])));

export const constantNamed = (resourceName: unknown): Data | undefined => BY_NAME.get(resourceName);
