import type { ChatLine, Client } from 'statecraft-client';
import { byId, field, make } from './dom.ts';

const mostLines = 50;
const shownMs = 12_000;
const mostBytes = 400;
/** Safari ends a composition before it reports the key that ended it, and gives that key this code. */
const composingKeyCode = 229;

function add({ name, text, announcement }: ChatLine): void {
  const lines = byId('lines');
  const line = make('li', { className: announcement ? 'announcement' : name ? '' : 'notice' },
    ...(name ? [make('bdi', {}, name)] : []), make('bdi', {}, text));
  lines.append(line);
  if (lines.childElementCount > mostLines) lines.firstElementChild?.remove();
  setTimeout(() => line.classList.add('old'), shownMs);
}

export function startChat(client: Client, signal: AbortSignal): void {
  const input = field('say');
  const open = () => {
    input.hidden = false;
    input.focus();
  };
  byId('lines').replaceChildren();
  byId('open-chat').onclick = open;
  input.onblur = () => (input.hidden = document.activeElement !== input);
  input.oninput = () => input.setCustomValidity(new TextEncoder().encode(input.value).length > mostBytes ? 'That is too long for one line.' : '');
  client.on('chat', add);
  client.on('answer', ({ command, refusal }) => refusal && add({ name: '', text: `${command}: ${refusal}`, announcement: false }));

  addEventListener('keydown', (event) => {
    // An input method uses these keys to choose a word.
    if (event.isComposing || event.keyCode === composingKeyCode || !client.scene) return;
    if (event.target !== input) {
      if (event.key !== 'Enter' || event.target !== document.body) return;
      open();
    } else if (event.key === 'Enter' || event.key === 'Escape') {
      if (event.key === 'Enter' && !input.reportValidity()) return;
      if (event.key === 'Enter' && input.value.trim()) client.say(input.value.trim());
      input.value = '';
      input.blur();
    } else {
      return;
    }
    event.preventDefault();
  }, { signal });
}
