import { type Client, Controls } from 'statecraft-client';
import { startChat } from './chat.ts';
import { DebugPanel } from './debug_panel.ts';
import { byId } from './dom.ts';
import { GameMenus } from './game_menus.ts';
import { Hud } from './hud.ts';
import { showLabels } from './labels.ts';
import { startMenu } from './menu.ts';
import type { Painter } from './painter.ts';
import type { Speaker } from './speaker.ts';
import { startTouch } from './touch.ts';

const panelPeriodMs = 100;

/** Shows a client's game and takes its input, until it ends. */
export function play(client: Client, painter: Painter, speaker: Speaker): void {
  const ended = new AbortController();
  const { signal } = ended;
  // These come first, as their keys are not the game's.
  startChat(client, signal);
  const debug = new DebugPanel(client, signal);
  startMenu(client, speaker, debug, signal);
  const menus = new GameMenus(client, signal);
  const controls = new Controls(client, byId('canvas'));
  startTouch(client, controls, painter, signal);
  const hud = new Hud(client, signal);

  client.on('scene', (scene) => {
    void painter.load(scene.images);
    speaker.load(scene.sounds);
  });
  client.on('event', (event) => speaker.play(event, painter));
  client.on('ended', () => ended.abort());

  let panelsAt = 0;
  const draw = (now: number) => {
    if (signal.aborted) return;
    requestAnimationFrame(draw);
    controls.poll();
    const frame = client.draw(painter.width, painter.height, painter.density, debug.overlay);
    if (!frame) return;
    if (now - panelsAt >= panelPeriodMs) {
      panelsAt = now;
      const panels = client.panels();
      hud.show(panels);
      if (panels) menus.show(panels.menus);
      debug.show();
    }
    painter.paint(frame);
    showLabels(frame.labels, painter.density);
  };
  requestAnimationFrame(draw);
}
