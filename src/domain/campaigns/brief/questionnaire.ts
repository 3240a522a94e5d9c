import { omit } from '../../collections.js';
import { clipped } from '../../text.js';
import type { Answers, BriefField } from './answers.js';

export interface Choice {
  value: string | number;
  label: string;
}

export interface Question {
  field: BriefField;
  question: string;
  /** Why the answer that was given cannot be used. */
  problem?: string;
  options: Choice[];
  /** How many options were left off. */
  moreOptions?: number;
}

const MOST_OPTIONS = 20;
const LONGEST_LABEL = 160;

export const choicesOf = (labels: Record<string, string>): Choice[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** One pass over a brief: what is still to be asked, in order, and which answers stand. */
export class Questionnaire {
  readonly questions: Question[] = [];
  readonly notes: string[] = [];
  private readonly unused: BriefField[] = [];

  constructor(public answers: Answers) {}

  /** Whatever answer the field had is dropped. */
  ask(field: BriefField, question: string, options: Choice[] = [], problem?: string): undefined {
    this.answers = omit(this.answers, [field]);
    this.questions.push({
      field,
      question,
      problem,
      options: options
        .slice(0, MOST_OPTIONS)
        .map(({ value, label }) => ({ value, label: clipped(label, LONGEST_LABEL) })),
      moreOptions: options.length > MOST_OPTIONS ? options.length - MOST_OPTIONS : undefined,
    });
  }

  /** Any answer will do, and the options only help. */
  need<Field extends BriefField>(field: Field, question: string, options: Choice[]): Answers[Field] {
    return this.answers[field] ?? this.ask(field, question, options);
  }

  /** The answer must be one of the options. */
  choose(field: BriefField, question: string, options: Choice[], ifNone?: string): Choice | undefined {
    const given = this.answers[field];
    const problem = given === undefined ? undefined : `${given} is not one that this launch can use.`;
    return (
      options.find(({ value }) => value === given) ?? this.ask(field, question, options, options[0] ? problem : ifNone)
    );
  }

  /** An answer that does not apply is never dropped in silence. */
  setAside(fields: BriefField[], why: string): void {
    const given = fields.filter((field) => this.answers[field] !== undefined && !this.unused.includes(field));
    this.unused.push(...given);
    if (given.length > 0) this.notes.push(`Not used: ${given.join(', ')}. ${why}`);
  }

  /** The same for options, which the description then passes over. */
  setAsideOptions(names: (keyof NonNullable<Answers['options']>)[], why: string): void {
    const given = names.filter((name) => this.answers.options?.[name] !== undefined).map((name) => `options.${name}`);
    if (given.length > 0) this.notes.push(`Not used: ${given.join(', ')}. ${why}`);
  }

  /** The answers that apply. */
  get brief(): Answers {
    return omit(this.answers, this.unused);
  }
}
