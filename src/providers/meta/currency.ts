import { MICROS_PER_UNIT, type MicrosText } from '../../domain/money.js';
import { words } from '../../domain/text.js';

// Meta's offsets are not ISO 4217's: it counts whole forints and rupiahs, and hundredths of a dinar.
const WHOLE_UNITS = 'CLP COP CRC HUF IDR ISK JPY KRW PYG TWD VND';
const HUNDREDTHS = `AED ARS AUD BDT BGN BHD BOB BRL CAD CHF CNY CZK DKK DZD EGP EUR GBP GTQ HKD HNL ILS INR JOD KES LKR MAD MOP
  MXN MYR NGN NIO NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY UAH USD UYU ZAR`;

const STEPS = new Map([
  ...words(WHOLE_UNITS).map((code) => [code, MICROS_PER_UNIT] as const),
  ...words(HUNDREDTHS).map((code) => [code, MICROS_PER_UNIT / 100n] as const),
]);

/** Converts budgets and bids. Insights are in major units, and do not pass through here. */
export interface BudgetUnit {
  step: MicrosText;
  /** Meta writes an unused budget as 0. */
  toMicros(units: string | number | undefined): MicrosText | null;
  fromMicros(micros: MicrosText): string;
}

/** Nothing for an unknown currency: a guessed offset could be wrong a hundredfold. */
export function budgetUnitOf(currency: string): BudgetUnit | undefined {
  const step = STEPS.get(currency);
  if (!step) return undefined;
  return {
    step: String(step),
    toMicros: (units) => (units === undefined || BigInt(units) === 0n ? null : String(BigInt(units) * step)),
    fromMicros(micros) {
      if (BigInt(micros) % step !== 0n)
        throw new RangeError(`${micros} micros is not a whole budget unit of ${currency}`);
      return String(BigInt(micros) / step);
    },
  };
}
