import type { Client, Controls, Point } from 'statecraft-client';
import { byId, make } from './dom.ts';
import type { Painter } from './painter.ts';

/** How far a finger moves for a full stick, in points. */
const reach = 44;

interface Drag {
  begin?(event: PointerEvent): void;
  /** From where it began: at most 1 long, y up. */
  move?(stick: Point): void;
  end?(event: PointerEvent, moved: boolean): void;
}

/** Follows one finger at a time on an element. */
function follow(element: HTMLElement, drag: Drag): void {
  let first: PointerEvent | undefined;
  let moved = false;
  element.onpointerdown = (event) => {
    if (first) return;
    // Or the browser would follow it with a mouse's events.
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    [first, moved] = [event, false];
    drag.begin?.(event);
  };
  element.onpointermove = (event) => {
    if (event.pointerId !== first?.pointerId) return;
    const [x, y] = [event.clientX - first.clientX, first.clientY - event.clientY];
    const length = Math.hypot(x, y);
    moved ||= length > reach / 4;
    drag.move?.({ x: x / Math.max(length, reach), y: y / Math.max(length, reach) });
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (event.pointerId !== first?.pointerId) return;
    first = undefined;
    drag.end?.(event, moved);
  };
  element.oncontextmenu = (event) => event.preventDefault();
}

/** The first button is under the thumb, and the rest are in arcs around it. */
function placeOf(index: number): Point {
  if (index === 0) return { x: 0, y: 0 };
  let [arc, seat] = [1, index - 1];
  while (seat >= 2 + arc) seat -= 2 + arc++;
  const angle = (arc === 1 ? 0.22 : 0.1) * (2 * seat / (1 + arc) - 1) + (Math.PI / 2) * seat / (1 + arc);
  const radius = 14 + 62 * arc;
  return { x: -radius * Math.sin(angle), y: -radius * Math.cos(angle) };
}

/** A stick that comes to the left thumb, and a button for each of the game's, which aims if dragged. */
export function startTouch(client: Client, controls: Controls, painter: Painter, signal: AbortSignal): void {
  const { classList } = document.body;
  const click = ({ clientX, clientY }: PointerEvent) => {
    const { x, y } = painter.toMap({ x: clientX * painter.density, y: clientY * painter.density });
    if (client.scene?.catalog.usesClicks) client.click(x, y);
  };
  classList.toggle('touching', matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', (event) => classList.toggle('touching', event.pointerType !== 'mouse'), { signal, capture: true });
  byId('canvas').addEventListener('pointerdown', (event) => {
    if (event.pointerType === 'mouse') return;
    event.preventDefault();
    byId('say').blur();
    click(event);
  }, { signal });

  const [stick, knob] = [byId('stick').style, byId('knob').style];
  follow(byId('stick-area'), {
    begin: ({ offsetX, offsetY }) => Object.assign(stick, { left: `${offsetX}px`, top: `${offsetY}px` }),
    move: ({ x, y }) => {
      knob.transform = `translate(${x * reach}px,${-y * reach}px)`;
      controls.setStick(x, y);
    },
    end: (event, moved) => {
      stick.left = stick.top = knob.transform = '';
      controls.setStick(0, 0);
      if (!moved && event.type === 'pointerup') click(event);
    },
  });

  const buttonFor = (name: string, index: number) => {
    const button = make('button', { tabIndex: -1 }, name);
    const { x, y } = placeOf(index);
    Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
    const press = (down: boolean) => {
      button.classList.toggle('down', down);
      client.setButton(name, down);
    };
    follow(button, {
      begin: () => press(true),
      move: (aim) => controls.setAimStick(aim.x, aim.y),
      end: () => {
        press(false);
        controls.setAimStick(0, 0);
      },
    });
    return button;
  };
  let shown: string | undefined;
  client.on('scene', ({ catalog: { buttons } }) => {
    byId('touch').hidden = client.spectating;
    // A finger that is on a button stays on it through a change of map.
    if (shown !== buttons.join()) byId('pad').replaceChildren(...buttons.map(buttonFor));
    shown = buttons.join();
  });
}
