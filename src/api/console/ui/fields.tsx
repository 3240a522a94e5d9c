import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { capitalised } from '../../../domain/text.js';
import { useRefusal } from './forms.js';

interface Labelled {
  name: string;
  label: ComponentChildren;
  hint?: ComponentChildren;
  required?: boolean;
}

/** A refusal names each field at fault as `name: sentence`. */
function faultOf(message: string | undefined, name: string): string | undefined {
  const own = message
    ?.split(/(?<=\.) (?=[\w.[\]]+: )/)
    .find((part) => /^[\w.[\]]+(?=: )/.exec(part)?.[0].split(/[.[]/).includes(name));
  return own && capitalised(own.slice(own.indexOf(': ') + 2));
}

/** What every control shares: its label, its hint, its fault, and the value that was typed before a refusal. */
function Control({
  name,
  label,
  hint,
  required,
  value,
  draw,
}: Labelled & { value?: string | number | null; draw(attributes: object, value: string): VNode }) {
  const [id, refused] = [useId(), useRefusal()];
  const fault = faultOf(refused?.message, name);
  const described = hint || fault ? `${id}-note` : undefined;
  const attributes = {
    id,
    name,
    required,
    'aria-describedby': described,
    ...(fault && { 'aria-invalid': true, autofocus: true }),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {draw(attributes, refused?.values.get(name) ?? String(value ?? ''))}
      {described && (
        <div id={described}>
          {fault && <p class="fault">{fault}</p>}
          {hint && <p class="soft">{hint}</p>}
        </div>
      )}
    </div>
  );
}

interface FieldProps extends Labelled {
  type?: 'text' | 'email' | 'url' | 'password' | 'number' | 'date' | 'time' | 'datetime-local' | 'search' | 'file';
  value?: string | number | null;
  placeholder?: string;
  autocomplete?: string;
  accept?: string;
  multiple?: boolean;
  /** Of each file. */
  mostBytes?: number;
  min?: number;
  max?: number;
  minLength?: number;
  maxLength?: number;
}

/** A password is never sent back to the browser. */
export const Field = ({ name, label, hint, required, value, type = 'text', mostBytes, ...rest }: FieldProps) => (
  <Control
    {...{ name, label, hint, required, value }}
    draw={(attributes, shown) => (
      <input
        {...attributes}
        {...({ ...rest, type } as object)}
        data-most-bytes={mostBytes}
        step={type === 'number' ? 'any' : undefined}
        value={type === 'password' ? undefined : shown || undefined}
      />
    )}
  />
);

export const TextArea = ({
  rows = 4,
  code,
  placeholder,
  ...control
}: Labelled & { value?: string | null; rows?: number; code?: boolean; placeholder?: string }) => (
  <Control
    {...control}
    draw={(attributes, shown) => (
      <textarea {...attributes} {...{ rows, placeholder }} class={code ? 'code' : undefined}>
        {shown}
      </textarea>
    )}
  />
);

export interface Option {
  value: string;
  label: string;
  hint?: string;
}

export const optionsOf = (named: { id: string; name: string }[]): Option[] =>
  named.map(({ id, name }) => ({ value: id, label: name }));

export const Select = ({ options, ...control }: Labelled & { value?: string | null; options: Option[] }) => (
  <Control
    {...control}
    draw={(attributes, shown) => (
      <select {...attributes}>
        {options.map(({ value, label }) => (
          <option key={value} value={value} selected={value === shown}>
            {label}
          </option>
        ))}
      </select>
    )}
  />
);

interface CheckProps extends Labelled {
  type?: 'checkbox' | 'radio';
  value?: string;
  checked?: boolean;
  disabled?: boolean;
}

export function Check({ type = 'checkbox', name, value = 'on', label, hint, checked, required, disabled }: CheckProps) {
  const typed = useRefusal()?.values.getAll(name);
  return (
    <label class="check">
      <input
        {...({ type } as object)}
        {...{ name, value, required, disabled }}
        checked={typed && !disabled ? typed.includes(value) : checked}
      />
      <span>
        {label}
        {hint && <span class="soft">{hint}</span>}
      </span>
    </label>
  );
}

/** One of several, or with `many` any of them. */
export function Choices({
  name,
  label,
  hint,
  required,
  options,
  chosen = [],
  many,
}: Labelled & { options: Option[]; chosen?: readonly string[]; many?: boolean }) {
  const fault = faultOf(useRefusal()?.message, name);
  return (
    <fieldset>
      <legend>{label}</legend>
      {hint && <p class="soft">{hint}</p>}
      {options.map((option) => (
        <Check
          key={option.value}
          {...option}
          {...{ name, required }}
          type={many ? 'checkbox' : 'radio'}
          checked={chosen.includes(option.value)}
        />
      ))}
      {fault && <p class="fault">{fault}</p>}
    </fieldset>
  );
}

/** Fields side by side, where there is room. */
export const Fields = ({ children }: { children: ComponentChildren }) => <div class="fields">{children}</div>;
