// Places on the map are in metres, y up. Places on the screen are in pixels, y down.

export interface Point {
  x: number;
  y: number;
}

export interface Options {
  name?: string;
  /** Leave it out for any free seat. */
  room?: string;
  /** In place of `room`: make a private room, or join the one with this code. */
  makePrivate?: boolean;
  invite?: string;
  /** Watch, with no character. */
  spectate?: boolean;
  /** False to show the own character only as the server has it, even in a game that asks for prediction. */
  predict?: boolean;
  password?: string;
  token?: string;
  /** The player's secret, as 64 hex digits. By default the browser keeps one for each name. */
  playerKey?: string;
  /** The key that the server must have, as its log prints it. */
  serverKey?: string;
  /** Fetch the game's map, images and sounds, which `draw` and `Controls` need. True by default. */
  art?: boolean;
}

export interface Ending {
  reason: 'left' | 'unreachable' | 'wrongVersion' | 'wrongKey' | 'full' | 'refused' | 'serverStopped'
    | 'timedOut' | 'kicked' | 'badServer';
  /** One line, for people to read. */
  message: string;
}

export interface Clip {
  name: string;
  frameMs: number[];
}

export interface State {
  name: string;
  /** With the states that it is inside. */
  path: string;
}

export interface Kind {
  name: string;
  size: Point;
  maxHp: number;
  clips: Clip[];
  layers: { name: string; states: State[] }[];
  values: string[];
  events: string[];
}

export interface Command {
  name: string;
  takes: 'nothing' | 'choice' | 'int' | 'float' | 'bool' | 'text';
  /** It is sent by picking from a menu, and needs no control of its own. */
  byMenu: boolean;
  choices: string[];
  least: number;
  most: number;
}

/** What a game is made of. */
export interface Catalog {
  game: string;
  map: string;
  topDown: boolean;
  mapSize: Point;
  buttons: string[];
  teams: string[];
  kinds: Kind[];
  commands: Command[];
  usesAim: boolean;
  usesClicks: boolean;
}

export interface Scenery {
  /** 0xRRGGBB. */
  background: number;
  pixelsPerMetre: number;
  /** What the server takes as solid. */
  solids: { type: 'wall' | 'oneWay' | 'ladder' | 'low'; corners: Point[] }[];
}

/** One map of one room. A change of map, a reload or a new connection begins another. */
export interface Scene {
  catalog: Catalog;
  room: string;
  /** The code of a private room. */
  invite: string;
  playerId: string;
  /** The rest are missing or empty without `art`. */
  scenery: Scenery | undefined;
  /** PNG files, and sound files. */
  images: Blob[];
  sounds: Blob[];
  /** How to move, and then each button, with the key that `Controls` gives it. */
  help: { action: string; key: string }[];
}

export interface ClipPose {
  clip: Clip;
  /** Its share of a blend or a cross-fade. */
  weight: number;
  /** From 0 to 1. */
  phase: number;
  /** An index into the clip's frames. */
  frame: number;
  mirrored: boolean;
}

export interface LayerPose {
  state: State;
  /** Plays of the state's animation: 2.5 is halfway through the third. */
  phase: number;
  /** The state's heaviest comes first. */
  clips: ClipPose[];
}

/** An entity as it should be drawn now. */
export interface Entity {
  kind: Kind;
  id: number;
  /** This player's character. */
  own: boolean;
  /** Its feet. `z` is its height over the ground of a top-down game. */
  x: number;
  y: number;
  z: number;
  size: Point;
  /** In radians anticlockwise from right: the way that it faces, and how far a loose body has turned. */
  facing: number;
  angle: number;
  hp: number;
  maxHp: number;
  /** Its player's, if it has one. */
  name: string;
  team: string;
  layers: LayerPose[];
  /** Shared parameters. A cooldown gives the seconds left. */
  values: Map<string, number>;
}

/** It comes when its entity is drawn at that moment. */
export interface GameEvent {
  type: 'appeared' | 'entered' | 'event' | 'removed' | 'outOfView';
  entity: number;
  kind: string;
  layer: number;
  /** The state that was entered, the event, or else the kind. */
  name: string;
  /** The number that an event carries. */
  value: number;
  /** An index into the scene's sounds. */
  sound: number | undefined;
  /** Missing for the room's own machine, and for an entity that has gone. */
  at: Point | undefined;
}

export interface Paint {
  /** 0xRRGGBB. */
  colour: number;
  opacity: number;
}

export interface Sprite extends Paint {
  form: 'picture' | 'rectangle' | 'ellipse';
  /** Of a picture: an index into the scene's images, and a rectangle of that image. */
  image: number;
  sourceX: number;
  sourceY: number;
  sourceWidth: number;
  sourceHeight: number;
  /** Its centre. */
  x: number;
  y: number;
  /** A negative side flips it. */
  width: number;
  height: number;
  /** In radians clockwise, after any flip. */
  angle: number;
}

export interface Path extends Paint {
  /** In points; 0 to fill it. */
  width: number;
  closed: boolean;
  points: Point[];
}

/** Its place is the middle of its bottom edge. */
export interface Label extends Paint, Point {
  large: boolean;
  text: string;
}

/** All that the screen shows of the map, in the order to draw it. */
export interface Frame {
  background: number;
  /** Pixels to a metre, and where the map's origin is on the screen. */
  zoom: number;
  origin: Point;
  ground: Path[];
  sprites: Sprite[];
  lines: Path[];
  labels: Label[];
}

/** Which parts of the debug overlay to draw. */
export interface Overlay {
  states?: boolean;
  ranges?: boolean;
  bodies?: boolean;
}

/** The words and figures that go with a frame. */
export interface Panels {
  character: string | undefined;
  gauges: { text: string; type: 'text' | 'health' | 'cooling' | 'ready'; share: number }[];
  scores: { name: string; score: string; team: string; own: boolean }[];
  roomStates: string[];
  roomValues: string[];
  playhead: string;
  showsCommands: boolean;
  notice: string;
  menus: Menu[];
}

/** A dialogue or an inventory of the player's character. */
export interface Menu {
  type: 'dialogue' | 'inventory';
  title: string;
  text: string;
  /** To send with the id of the offer that is picked. If it is empty, they are only to look at. */
  command: string;
  offers: { text: string; id: string; detail: string }[];
}

/** What a parameter or a message holds. */
export type Value = number | boolean | string | Value[] | { [key: string]: Value };

/** What a script has sent to this player. */
export interface Message {
  name: string;
  value: Value;
}

/** The last 15 s of the link, oldest first. */
export interface Graphs {
  roundTripMs: number[];
  lossPercent: number[];
  downKb: number[];
  upKb: number[];
}

/** A notice from the server has no name. */
export interface ChatLine {
  name: string;
  text: string;
  announcement: boolean;
}

export interface Answer {
  command: string;
  /** Empty if it was accepted. */
  refusal: string;
}

export interface Member {
  name: string;
  entity: number;
  spectator: boolean;
  away: boolean;
}

export interface ListedRoom {
  name: string;
  players: number;
  seats: number;
  locked: boolean;
  state: string;
}

/** Where a recording has got to. Its speed is 0 while it is paused. */
export interface Playhead {
  seconds: number;
  length: number;
  speed: number;
}

export interface Download {
  bytes: number;
  total: number;
}

/** What `Client.on` takes. */
export interface Events {
  scene: Scene;
  event: GameEvent;
  chat: ChatLine;
  answer: Answer;
  message: Message;
  ended: Ending;
}
