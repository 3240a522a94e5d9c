import { type Day, dayIn } from '../../domain/days.js';
import type { Micros } from '../../domain/money.js';
import { EXACT_PLACES, type Exact } from '../../domain/sources/mrr.js';

/** Stripe's own, where they are not 2. They differ from ISO 4217: ISK and UGX keep two decimals, and MGA has none. */
const EXPONENTS: [number, string[]][] = [
  [0, 'bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf'.split(' ')],
  [3, 'bhd jod kwd omr tnd'.split(' ')],
];

const exponentOf = (currency: string) => EXPONENTS.find(([, codes]) => codes.includes(currency))?.[0] ?? 2;

export const microsOf = (minor: number, currency: string): Micros =>
  BigInt(minor) * 10n ** BigInt(6 - exponentOf(currency));

/** Reads minor units that may have decimals. */
export function exactOf(minor: { toString(): string }, currency: string): Exact {
  const [whole, fraction = ''] = String(minor).split('.');
  const places = EXACT_PLACES - exponentOf(currency);
  return BigInt(`${whole}${fraction.slice(0, places).padEnd(places, '0')}`);
}

export const instantOf = (seconds: number): Date => new Date(seconds * 1000);

export const dayOf = (timeZone: string, seconds: number): Day => dayIn(timeZone, instantOf(seconds));

export const idOf = (given: string | { id: string }): string => (typeof given === 'string' ? given : given.id);
