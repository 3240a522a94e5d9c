import { formatMoney, fromMajor, type Micros } from '../../../domain/money.js';

/** An amount that a tool or a report gave in major units. */
export const majorMoney = (amount: number, currency: string): string => formatMoney(fromMajor(amount), currency);

export const signedMoney = (amount: Micros, currency: string): string =>
  `${amount > 0n ? '+' : ''}${formatMoney(amount, currency)}`;

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const grouped = (count: number): string => whole.format(count);
