/// <reference lib="dom" />

// Comforts for every page, none of which it needs.

for (const time of document.querySelectorAll<HTMLTimeElement>('time[data-local]')) {
  const at = new Date(time.dateTime);
  const year = at.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  time.textContent = at.toLocaleString('en-GB', {
    year,
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  });
}

for (const button of document.querySelectorAll<HTMLButtonElement>('button[data-copy]')) {
  button.hidden = !navigator.clipboard;
  button.addEventListener('click', async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? '');
    button.textContent = 'Copied';
    setTimeout(() => button.replaceChildren('Copy'), 2000);
  });
}

for (const form of document.querySelectorAll<HTMLFormElement>('form[method=post]')) {
  let sentAt = Number.NEGATIVE_INFINITY;
  form.addEventListener('submit', (event) => {
    if (event.submitter?.hidden) return;
    if (event.timeStamp - sentAt < 1000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

// The answer to a form takes its page's address, so that a reload does not send the form again.
if (document.body.dataset.address) history.replaceState(null, '', document.body.dataset.address);

// A page that waits for something reloads itself, but never under a person who has begun to use it.
const seconds = Number(document.body.dataset.refresh);
if (seconds) {
  let hasTyped = false;
  document.addEventListener('input', () => {
    hasTyped = true;
  });
  const timer = setInterval(() => {
    if (document.hidden || hasTyped || document.querySelector(':popover-open')) return;
    clearInterval(timer);
    location.reload();
  }, seconds * 1000);
  addEventListener('beforeunload', () => clearInterval(timer));
}

for (const input of document.querySelectorAll<HTMLInputElement>('input[data-most-bytes]')) {
  const most = Number(input.dataset.mostBytes);
  input.addEventListener('change', () => {
    const large = [...(input.files ?? [])].find(({ size }) => size > most);
    input.setCustomValidity(large ? `${large.name} is over ${most / 2 ** 20} MB.` : '');
  });
}
