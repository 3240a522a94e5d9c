import { memoised } from './collections.js';

/** Millionths of a currency's major unit. A bigint, because a year of spend in rupiah outgrows a double. */
export type Micros = bigint;

/** Micros as JSON and Postgres carry them. */
export type MicrosText = string;

const PLACES = 6;
export const MICROS_PER_UNIT = 10n ** BigInt(PLACES);

/** Reads major units, such as `12.34`, without passing through a float. Digits past the sixth place are dropped. */
export function parseMajor(decimal: string): Micros {
  const match = /^(-?)(\d+)(?:\.(\d+))?$/.exec(decimal);
  if (!match) throw new RangeError(`Not a decimal amount: ${decimal}`);
  const [, sign, whole, fraction = ''] = match;
  return BigInt(`${sign}${whole}${fraction.slice(0, PLACES).padEnd(PLACES, '0')}`);
}

const plainDecimal = new Intl.NumberFormat('en', { useGrouping: false, maximumFractionDigits: PLACES });

export const fromMajor = (amount: number): Micros => parseMajor(plainDecimal.format(amount));

/** ISO 4217's exponents, where they are not 2. `Intl` will not do: it gives the digits that people write. */
const EXPONENTS: [number, string][] = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
];

export const exponentOf = (currency: string): number =>
  EXPONENTS.find(([, codes]) => codes.includes(currency))?.[0] ?? 2;

export const fromMinor = (amount: number, currency: string): Micros =>
  BigInt(amount) * 10n ** BigInt(PLACES - exponentOf(currency));

export const abs = (amount: Micros): Micros => (amount < 0n ? -amount : amount);

export const larger = (a: Micros, b: Micros): Micros => (a > b ? a : b);
export const smaller = (a: Micros, b: Micros): Micros => (a < b ? a : b);

export const sum = (amounts: Micros[]): Micros => amounts.reduce((total, amount) => total + amount, 0n);

/** Rounds towards zero. */
export const percentOf = (amount: Micros, percent: number): Micros =>
  (amount * fromMajor(percent)) / (100n * MICROS_PER_UNIT);

const CENT = MICROS_PER_UNIT / 100n;

/** Rounds towards zero. */
export const toWholeCents = (amount: Micros): Micros => (amount / CENT) * CENT;

export function toMajor(amount: Micros | MicrosText): number {
  return Number(`${amount}e-${PLACES}`);
}

const formatIn = memoised(
  (currency) =>
    new Intl.NumberFormat('en', {
      style: 'currency',
      currency,
      currencyDisplay: 'code',
      maximumFractionDigits: PLACES,
    }),
);

/** `USD 1,200.50`. Shows every digit that the amount has, so that no two amounts look alike. */
export const formatMoney = (amount: Micros | MicrosText, currency: string): string =>
  formatIn(currency).format(toMajor(amount)).replace(/\s/g, ' ');
