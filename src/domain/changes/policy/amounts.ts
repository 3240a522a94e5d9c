import { MICROS_PER_UNIT, type Micros, parseMajor } from '../../money.js';
import { Refusal } from '../../refusal.js';

/** Round figures, not exchange rates: they only give a limit the right size in a currency that it does not name. */
// biome-ignore format: a table
const UNITS_PER_USD: Record<string, number> = {
  AED: 3.5, ARS: 1000, AUD: 1.5, BDT: 100, BGN: 1.5, BHD: 0.35, BND: 1.3, BOB: 7, BRL: 5, CAD: 1.3, CHF: 0.8, CLP: 900, CNY: 7,
  COP: 3500, CRC: 500, CZK: 20, DKK: 6, DZD: 130, EGP: 45, EUR: 0.9, FJD: 2.2, GBP: 0.75, GTQ: 7.5, HKD: 7.5, HNL: 25, HUF: 330,
  IDR: 15000, ILS: 3.3, INR: 80, ISK: 120, JOD: 0.7, JPY: 150, KES: 125, KRW: 1300, LKR: 300, MAD: 9, MOP: 8, MXN: 18,
  MYR: 4, NGN: 1400, NIO: 35, NOK: 10, NZD: 1.6, PEN: 3.5, PHP: 55, PKR: 280, PLN: 3.5, PYG: 7000, QAR: 3.5, RON: 4.5,
  RSD: 100, RUB: 80, SAR: 3.5, SEK: 9.5, SGD: 1.3, THB: 32, TRY: 40, TWD: 30, UAH: 40, USD: 1, UYU: 40, VND: 25000,
  ZAR: 17,
};

const AMOUNT = /^([A-Z]{3}) (\d{1,12}(?:\.\d{1,6})?)$/;

export const isKnownCurrency = (currency: string): boolean => Object.hasOwn(UNITS_PER_USD, currency);

/** Whether `text` reads like `USD 1000`, in a known currency. */
export const isAmount = (text: string): boolean => isKnownCurrency(AMOUNT.exec(text)?.[1] ?? '');

function rateOf(currency: string): Micros {
  const rate = UNITS_PER_USD[currency];
  if (!rate)
    throw new Refusal(
      'unknown_currency',
      `No limit can be set in ${currency}, so this account's spend can only be lowered from here. Raise it on the platform.`,
    );
  return parseMajor(String(rate));
}

/** A limit such as `USD 1000`: exact in its own currency, and about as much, in whole units, in another. */
export function amountIn(currency: string, limit: string): Micros {
  const [, stated = '', decimal = ''] = AMOUNT.exec(limit) ?? [];
  const amount = parseMajor(decimal);
  if (stated === currency) return amount;
  return ((amount * rateOf(currency)) / rateOf(stated) / MICROS_PER_UNIT) * MICROS_PER_UNIT;
}
