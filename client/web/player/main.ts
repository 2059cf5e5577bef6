import { Client, type Ending, load, type Options } from 'statecraft-client';
import { byId, setText, showScreen } from './dom.ts';
import { linkTo, predict, readLink, server } from './links.ts';
import { Lobby } from './lobby.ts';
import { recall, remember } from './memory.ts';
import { Painter } from './painter.ts';
import { play } from './play.ts';
import { Speaker } from './speaker.ts';

const lobby = new Lobby();
const speaker = new Speaker();
const painter = Painter.open(byId('canvas'));

function showProgress(client?: Client): void {
  const download = client?.download;
  setText(byId('joining-text'), download ? `Fetching the art: ${Math.round(download.bytes / 1000)} of ${Math.round(download.total / 1000)} kB` : 'Connecting…');
  if (download?.total) byId<HTMLProgressElement>('progress').value = download.bytes / download.total;
  else byId('progress').removeAttribute('value');
}

/** Plays until the connection ends. `options` comes to name the room that it got. */
async function visit(options: Options): Promise<Ending> {
  showProgress();
  showScreen('joining');
  const ready = await painter;
  const client = await Client.open(server, { ...options, predict });
  // For the browser's console.
  Object.assign(window, { statecraft: client });
  const progress = setInterval(() => showProgress(client), 100);
  byId('cancel').onclick = () => client.leave();
  client.on('scene', (scene) => {
    clearInterval(progress);
    Object.assign(options, { makePrivate: false, invite: scene.invite, room: scene.invite ? '' : scene.room });
    // The address bar is an invitation, and this tab comes back to its seat after a reload.
    history.replaceState(null, '', linkTo(scene));
    remember('sessionStorage', 'seat', JSON.stringify({ link: location.href, options }));
    showScreen('game');
  });
  play(client, ready, speaker);
  const ending = await new Promise<Ending>((resolve) => client.on('ended', resolve));
  clearInterval(progress);
  return ending;
}

function seatBeforeReload(): Options | undefined {
  const seat = JSON.parse(recall('sessionStorage', 'seat') || '{}') as { link?: string; options?: Options };
  return seat.link === location.href ? seat.options : undefined;
}

async function visible(): Promise<void> {
  if (document.hidden) await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
}

async function run(): Promise<never> {
  // A failure shows when it is needed.
  load().catch(() => {});
  await lobby.introduce().catch(() => {});
  let options = seatBeforeReload() ?? readLink();
  let asks = !options.name && !options.token && !options.spectate;
  for (let problem = ''; ; ) {
    if (asks) options = await lobby.ask(options, problem);
    const ending = await visit(options).catch((error: unknown): Ending => ({ reason: 'unreachable', message: `the game could not start: ${String(error)}` }));
    // A phone stops a tab that is out of sight, for longer than a seat is kept.
    asks = ending.reason !== 'timedOut';
    problem = ending.reason === 'left' ? '' : ending.message;
    if (asks) remember('sessionStorage', 'seat', '');
    else await visible();
    if (ending.reason !== 'left') continue;
    options = { name: options.name, token: options.token };
    history.replaceState(null, '', server);
  }
}

// A link that differs only after its # does not load the page again.
addEventListener('hashchange', () => location.reload());
void run();
