import { type Day, startOfDay } from '../../domain/days.js';
import { HOUR, later } from '../../domain/time.js';
import { noise, numberFrom } from '../meta/noise.js';

/** The business behind every seeded source: the US store, with its membership and its trail app. */
export const DEMO = { name: 'Demo store US', timeZone: 'America/Los_Angeles', currency: 'USD', daysOfHistory: 90 };

/** A repeatable whole number within a third of `usual`. */
export const around = (usual: number, what: string, offset: number): number =>
  Math.floor(usual * (0.67 + 0.66 * noise(numberFrom(what), offset, 0)) + noise(numberFrom(what), offset, 1));

/** Turns hours of the demo's day into instants. */
export function hoursOf(day: Day): (hours: number) => Date {
  const midnight = startOfDay(DEMO.timeZone, day);
  return (hours) => later(midnight, hours * HOUR);
}

export const toCents = (amount: number): number => Math.round(amount * 100) / 100;
