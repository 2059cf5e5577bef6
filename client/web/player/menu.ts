import type { Client } from 'statecraft-client';
import type { DebugPanel } from './debug_panel.ts';
import { byId, field, setText } from './dom.ts';
import { linkTo } from './links.ts';
import type { Speaker } from './speaker.ts';

async function copyLink(): Promise<void> {
  field('link').select();
  // A page on plain http has only the old way.
  const copied = isSecureContext ? await navigator.clipboard.writeText(field('link').value).then(() => true, () => false) : document.execCommand('copy');
  if (copied) setText(byId('copy'), 'Copied');
}

/** The menu, and the keys that are the page's own. */
export function startMenu(client: Client, speaker: Speaker, debug: DebugPanel, signal: AbortSignal): void {
  const menu = byId<HTMLDialogElement>('menu');
  const open = () => {
    const { scene } = client;
    if (!scene) return;
    setText(byId('menu-title'), `${scene.catalog.game} · ${scene.invite ? 'a private room' : scene.room}`);
    setText(byId('copy'), 'Copy');
    field('link').value = linkTo(scene);
    field('volume').valueAsNumber = speaker.volume;
    field('debugging').checked = debug.open;
    menu.showModal();
  };
  byId('open-menu').onclick = open;
  byId('copy').onclick = copyLink;
  byId('leave').onclick = () => client.leave();
  byId('fullscreen').hidden = !document.fullscreenEnabled;
  byId('fullscreen').onclick = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  field('volume').oninput = () => (speaker.volume = field('volume').valueAsNumber);
  field('debugging').onchange = () => (debug.open = field('debugging').checked);
  menu.onclose = () => byId('open-menu').blur();
  signal.addEventListener('abort', () => menu.close());

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || menu.open || !client.scene) return;
    if (event.key === 'Escape') open();
    else if (event.key === 'F1') debug.open = !debug.open;
    else if (event.key === 'Tab' && client.spectating) client.watch(event.shiftKey);
    else return;
    event.preventDefault();
  }, { signal });
}
