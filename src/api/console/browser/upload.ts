/// <reference lib="dom" />

// Sends each chosen file as the body of a request of its own, so that the server can take it as a stream.

const holder = document.querySelector<HTMLElement>('[data-upload]');
const [form, button, list] = [
  holder?.querySelector('form'),
  holder?.querySelector('button'),
  document.querySelector<HTMLElement>('[data-uploads]'),
];

function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
) {
  return Object.assign(document.createElement(name), properties);
}

/** Only XMLHttpRequest tells how much has been sent. */
function send(
  file: File,
  fields: FormData,
  progress: HTMLProgressElement,
): Promise<{ path?: string; message?: string } | null> {
  const request = new XMLHttpRequest();
  request.open(
    'POST',
    `${holder?.dataset.upload}?${new URLSearchParams({ accountId: String(fields.get('accountId')), name: file.name })}`,
  );
  request.setRequestHeader('x-form-token', String(fields.get('formToken')));
  request.responseType = 'json';
  request.upload.addEventListener('progress', ({ loaded, total }) =>
    Object.assign(progress, { value: loaded / total }),
  );
  request.send(file);
  return new Promise((resolve) => request.addEventListener('loadend', () => resolve(request.response)));
}

if (form && button && list) {
  button.disabled = false;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    const lines = (fields.getAll('files') as File[]).map((file) => ({
      file,
      progress: element('progress', { value: 0, ariaLabel: file.name }),
    }));
    for (const { file, progress } of lines)
      list
        .appendChild(element('li', { className: 'split' }))
        .append(element('strong', { textContent: file.name }), progress);
    [list.hidden, button.disabled] = [false, true];
    for (const { file, progress } of lines) {
      const answer = await send(file, fields, progress);
      progress.replaceWith(
        answer?.path
          ? element('a', { href: answer.path, textContent: 'Received. Follow it to the account' })
          : element('span', {
              className: 'fault',
              textContent: answer?.message ?? 'It did not arrive. Reload the page, and try again.',
            }),
      );
    }
    button.disabled = false;
  });
  addEventListener('beforeunload', (event) => button.disabled && event.preventDefault());
}
