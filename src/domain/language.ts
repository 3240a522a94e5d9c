import { memoised } from './collections.js';
import { type Micros, type MicrosText, toMajor } from './money.js';

export const LANGUAGES = ['fr', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Writes sentences, and the numbers in them, in one language. */
export class Voice {
  private readonly formatWith = memoised((options) => new Intl.NumberFormat(this.language, JSON.parse(options)));

  constructor(readonly language: Language) {}

  say(en: string, fr: string): string {
    return this.language === 'fr' ? fr : en;
  }

  number(value: number, places = 2): string {
    return this.format(value, { maximumFractionDigits: places });
  }

  /** Takes a share: 0.25 is 25%. */
  percent(share: number): string {
    return this.format(share, { style: 'percent', maximumFractionDigits: Math.abs(share) < 0.1 ? 2 : 0 });
  }

  /** A number is in major units. */
  money(amount: number | Micros | MicrosText, currency: string): string {
    const major = typeof amount === 'number' ? amount : toMajor(amount);
    return this.format(major, { style: 'currency', currency, currencyDisplay: 'code' });
  }

  private format(value: number, options: Intl.NumberFormatOptions): string {
    return this.formatWith(JSON.stringify(options)).format(value).replace(/\s/g, ' ');
  }
}

export const VOICES: Record<Language, Voice> = { en: new Voice('en'), fr: new Voice('fr') };
