import { groupBy, present } from '../../../collections.js';
import { abridged } from '../../../text.js';
import { lacksShortDescription, SHORT_DESCRIPTION } from '../limits.js';
import { identityOf, KINDS, type Part, type PartKind } from '../parts.js';
import { AD_LISTS, notThere } from './ad-texts.js';
import { LISTS, type ListRule } from './lists.js';
import { type ListName, onlyOn, type SubjectKind } from './request.js';
import type { Edit, Subject } from './subject.js';

/** The changes that one item of an edit makes to one of its subject's lists. */
export class ListEdit {
  private readonly rule: ListRule<unknown>;
  private there: Part[] = [];
  private byLabel = new Map<string, Part[]>();
  private readonly touched = new Set<Part>();

  constructor(
    private readonly name: ListName,
    private readonly subject: Subject,
    private readonly edit: Edit,
  ) {
    this.rule = LISTS[name] as ListRule<unknown>;
  }

  plan(): void {
    const { rule, subject, name } = this;
    const kind = rule.on[subject.kind];
    const kinds = [...Object.keys(rule.on), ...(AD_LISTS.some((list) => list === name) ? ['ad'] : [])] as SubjectKind[];
    const objection = kind ? rule.objection?.(subject) : onlyOn(kinds);
    if (!kind || objection) this.fault(this.listPath(), String(objection));
    else this.change(kind);
  }

  private change(kind: PartKind): void {
    const { rule, subject, edit, name } = this;
    const siblings = edit.partsUnder(kind, subject.part.id);
    this.there = siblings.filter(({ values }) => rule.holds(values));
    this.byLabel = groupBy(this.there, ({ values }) => rule.label(values).toLowerCase());
    // Removals go first, to make room in a list that is full.
    const removed = this.named(`remove.${name}`, subject.request.remove?.[name]);
    for (const { part, path } of removed) edit.changes.remove(part, { path, owner: subject.owner });
    const kept = this.there.filter((part) => !this.touched.has(part));
    const wasWorldwide =
      name === 'locations' && this.there.length === 0 && !siblings.some(({ values }) => values.type === 'proximity');
    const added = this.add(kind, kept, wasWorldwide);
    if (name === 'keywords') this.switchKeywords();
    if (removed.length + added.length > 0) this.judge([...kept.map(({ values }) => values), ...added]);
    if (wasWorldwide && added.length > 0)
      edit.notes.push(`${subject.owner} shows in the whole world now, and will show only in the places added.`);
  }

  private named(field: string, texts: string[] = []): { part: Part; path: string }[] {
    const { rule, subject, edit } = this;
    return texts.flatMap((text, index) => {
      const path = `${subject.path}.${field}[${index}]`;
      const label = rule.labelFor ? rule.labelFor(text, edit, path) : text;
      if (label === undefined) return [];
      const found = this.byLabel.get(label.toLowerCase()) ?? [];
      if (found.length === 0) {
        const there = this.there.map((part) => this.shown(part));
        this.fault(path, notThere(text, subject.owner, there));
      }
      if (found.some((part) => this.touched.has(part))) this.fault(path, `"${text}" is named twice in this item.`);
      const fresh = found.filter((part) => !this.touched.has(part));
      for (const part of fresh) this.touched.add(part);
      return fresh.map((part) => ({ part, path }));
    });
  }

  /** What is already there is left out, so that asking twice does no harm. */
  private add(kind: PartKind, kept: Part[], wasWorldwide: boolean) {
    const { rule, subject, edit, name } = this;
    const parent = { [present(KINDS[kind].parent, 'parent of an item')]: subject.part.id };
    const old = new Map(this.there.map((part) => [identityOf(kind, part.values), part]));
    const seen = new Set(kept.map(({ values }) => identityOf(kind, values)));
    const repeated: string[] = [];
    const added = (subject.request.add?.[name] ?? []).flatMap((item: unknown, index) => {
      const path = `${subject.path}.add.${name}[${index}]`;
      const made = rule.make(item, edit, path);
      if (!made) return [];
      if (typeof made === 'string') return this.fault(path, made);
      const values = { ...parent, ...made, ...(kind === 'list_keyword' && { negative: undefined }) };
      const identity = identityOf(kind, values);
      if (seen.has(identity)) {
        const isPaused = old.get(identity)?.values.status === 'paused';
        repeated.push(`${typeof item === 'string' ? item : values.text}${isPaused ? ' (paused)' : ''}`);
        return [];
      }
      if (old.has(identity)) return this.fault(path, 'It is both removed and added. Leave it out of both.');
      seen.add(identity);
      edit.changes.create(kind, values, { path, owner: subject.owner, ...(wasWorldwide && { wasWorldwide }) });
      return [values];
    });
    if (repeated.length > 0)
      edit.notes.push(`Left out, since ${subject.owner} has them already: ${abridged(repeated, 10)}.`);
    return added;
  }

  private switchKeywords(): void {
    const { subject, edit } = this;
    for (const [field, status] of [
      ['pauseKeywords', 'paused'],
      ['resumeKeywords', 'active'],
    ] as const)
      for (const { part, path } of this.named(field, subject.request[field])) {
        if (part.values.status === status)
          edit.notes.push(`Left out: ${this.rule.label(part.values)} is already ${status}.`);
        else edit.changes.update(part, { status }, { path, owner: subject.owner });
      }
  }

  private judge(after: Part['values'][]): void {
    const { name, subject, edit } = this;
    const [least = 0, most = Number.POSITIVE_INFINITY] = this.rule.count ?? [];
    const fault = (message: string) => this.fault(this.listPath(), message);
    if (after.length < least || after.length > most)
      fault(
        `${subject.owner} would have ${after.length}, and takes ${least > 0 ? `${least} to` : 'at most'} ${most}. Add and remove in the same item.`,
      );
    if (name === 'descriptions' && lacksShortDescription(after.map(({ text }) => String(text))))
      fault(`One description must have at most ${SHORT_DESCRIPTION} characters.`);
    if (name === 'languages' && after.length === 0) edit.notes.push(`${subject.owner} will show in every language.`);
    if (name === 'languages' && this.there.length === 0)
      edit.notes.push(`${subject.owner} shows in every language now, and will show only in those added.`);
  }

  private shown({ values }: Part): string {
    const { names } = this.edit;
    const name = names[`placeId:${values.placeId}`] ?? names[`languageId:${values.languageId}`];
    return name ? `${this.rule.label(values)} (${name})` : this.rule.label(values);
  }

  private listPath(): string {
    const { name, subject } = this;
    const { add, remove, pauseKeywords } = subject.request;
    if (add?.[name]?.length) return `${subject.path}.add.${name}`;
    if (remove?.[name]?.length) return `${subject.path}.remove.${name}`;
    return `${subject.path}.${pauseKeywords?.length ? 'pauseKeywords' : 'resumeKeywords'}`;
  }

  /** Gives no items, for a `flatMap` to return. */
  private fault(path: string, message: string): [] {
    this.edit.faults.push({ path, message });
    return [];
  }
}
