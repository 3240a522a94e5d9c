import { randomUUID } from 'node:crypto';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { type Frame, useFrame, withQuery } from '../frame.js';
import { Icon, type IconName } from './icons.js';

interface FormName {
  /** The name that the page's `onForm` has. */
  name?: string;
  /** Posted as `id`. It tells apart the forms of one name, such as one on each row. */
  id?: string;
}

const RefusedContext = createContext<Frame['refused']>(undefined);

/** What was typed into the surrounding form, and why it was refused, if it was. */
export const useRefusal = (): Frame['refused'] => useContext(RefusedContext);

function useRefusalOf({ name, id }: FormName) {
  const { refused } = useFrame();
  return refused && refused.name === name && (id === undefined || refused.values.get('id') === id)
    ? refused
    : undefined;
}

interface FormProps extends FormName {
  /** In place of `name`, for a form that another page handles. */
  action?: string;
  withFile?: true;
  children: ComponentChildren;
}

/** Its children are stacked. */
export function Form({ name, id, action, withFile, children }: FormProps) {
  const { visitor, path, query } = useFrame();
  return (
    <form
      method="post"
      enctype={withFile && 'multipart/form-data'}
      class="stack"
      action={action ?? withQuery({ path: name ? `${path}/${name}` : path, query })}
    >
      {visitor && <input type="hidden" name="formToken" value={visitor.formToken} />}
      <input type="hidden" name="formKey" value={randomUUID()} />
      {id !== undefined && <input type="hidden" name="id" value={id} />}
      <RefusedContext.Provider value={useRefusalOf({ name, id })}>{children}</RefusedContext.Provider>
    </form>
  );
}

/** Fields that narrow the page, through its query. */
export const Filters = ({ children }: { children: ComponentChildren }) => (
  <form class="filters" action={useFrame().path}>
    {children}
  </form>
);

interface Look {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** For a screen reader, where the words on it do not say enough. */
  label?: string;
  children?: ComponentChildren;
}

export const Button = ({
  look,
  icon,
  label,
  children,
  ...rest
}: Look & { name?: string; value?: string; formNoValidate?: boolean; disabled?: boolean }) => (
  <button type="submit" class={look} aria-label={label} title={children ? undefined : label} {...rest}>
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

export const LinkButton = ({ href, look, icon, label, children }: Look & { href: string }) => (
  <a class={`button ${look ?? ''}`} href={href} aria-label={label}>
    {icon && <Icon name={icon} />}
    {children}
  </a>
);

export const Buttons = ({ children }: { children: ComponentChildren }) => <div class="row">{children}</div>;

interface ActionProps extends FormName, Look {
  action?: string;
  /** More to post. */
  values?: Record<string, string>;
  /** Asks first, in a dialog that says what will happen. It may hold fields. */
  confirm?: { title: string; body: ComponentChildren; button: string };
}

/** A form that is one button. */
export function Action({ name, id, action, values = {}, confirm, ...button }: ActionProps) {
  const hidden = Object.entries(values).map(([field, value]) => (
    <input key={field} type="hidden" name={field} value={value} />
  ));
  const dialog = useId();
  if (!confirm)
    return (
      <Form {...{ name, id, action }}>
        {hidden}
        <Buttons>
          <Button {...button} />
        </Buttons>
      </Form>
    );
  return (
    <div>
      <button type="button" class={button.look} popovertarget={dialog} aria-label={button.label}>
        {button.icon && <Icon name={button.icon} />}
        {button.children}
      </button>
      <div id={dialog} class="confirm" popover="auto" role="dialog" aria-label={confirm.title}>
        <Form {...{ name, id, action }}>
          {hidden}
          <strong>{confirm.title}</strong>
          <div class="stack tight">{confirm.body}</div>
          <Buttons>
            <Button look={button.look === 'danger' ? 'danger' : 'primary'}>{confirm.button}</Button>
            <button type="button" class="quiet" popovertarget={dialog} popovertargetaction="hide">
              Cancel
            </button>
          </Buttons>
        </Form>
      </div>
    </div>
  );
}

interface DisclosureProps {
  summary: ComponentChildren;
  open?: boolean;
  /** The form inside it. It opens by itself when that one is refused. */
  form?: FormName;
  children: ComponentChildren;
}

export function Disclosure({ summary, open, form = {}, children }: DisclosureProps) {
  const isRefused = Boolean(useRefusalOf(form));
  return (
    <details class="disclosure" open={open || isRefused}>
      <summary>{summary}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
