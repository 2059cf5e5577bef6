// Under a Content-Security-Policy, PixiJS must not make code from strings. This turns that off.
import 'pixi.js/unsafe-eval';
import { autoDetectRenderer, Container, Graphics, ImageSource, Rectangle, type Renderer, Sprite, Texture } from 'pixi.js';
import type { Frame, Path, Point, Sprite as Listed } from 'statecraft-client';

function disc(): Texture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
  const pen = canvas.getContext('2d')!;
  pen.fillStyle = 'white';
  pen.arc(32, 32, 32, 0, 2 * Math.PI);
  pen.fill();
  return Texture.from(canvas);
}

/** One of the game's images, and the rectangles of it that have been drawn. */
class Sheet {
  readonly #source: ImageSource;
  /** By their corner. */
  readonly #textures = new Map<number, Texture[]>();

  constructor(bitmap: ImageBitmap) {
    this.#source = new ImageSource({ resource: bitmap, scaleMode: 'nearest', alphaMode: 'premultiplied-alpha' });
  }

  textureFor({ sourceX, sourceY, sourceWidth, sourceHeight }: Listed): Texture {
    const corner = sourceY * this.#source.width + sourceX;
    const known = this.#textures.get(corner) ?? [];
    for (const texture of known) {
      if (texture.frame.width === sourceWidth && texture.frame.height === sourceHeight) return texture;
    }
    const texture = new Texture({ source: this.#source, frame: new Rectangle(sourceX, sourceY, sourceWidth, sourceHeight) });
    this.#textures.set(corner, [...known, texture]);
    return texture;
  }

  destroy(): void {
    this.#source.destroy();
  }
}

/** Draws frames on a canvas that has one pixel for each of the screen's. */
export class Painter {
  readonly #renderer: Renderer;
  readonly #ground = new Graphics();
  readonly #sprites = new Container<Sprite>();
  readonly #lines = new Graphics();
  readonly #stage = new Container({ children: [this.#ground, this.#sprites, this.#lines] });
  readonly #disc = disc();
  #sheets: (Sheet | undefined)[] = [];
  /** Those that are being decoded. Until they are, the last picture stays. */
  #loading: Blob[] | undefined;
  #camera: Pick<Frame, 'zoom' | 'origin'> = { zoom: 1, origin: { x: 0, y: 0 } };
  width = 1;
  height = 1;
  density = 1;

  static async open(canvas: HTMLCanvasElement): Promise<Painter> {
    return new Painter(canvas, await autoDetectRenderer({ canvas, preference: ['webgl', 'canvas'], skipExtensionImports: true }));
  }

  private constructor(canvas: HTMLCanvasElement, renderer: Renderer) {
    this.#renderer = renderer;
    new ResizeObserver(() => {
      this.density = devicePixelRatio;
      this.width = Math.max(Math.round(canvas.clientWidth * this.density), 1);
      this.height = Math.max(Math.round(canvas.clientHeight * this.density), 1);
    }).observe(canvas);
  }

  async load(images: Blob[]): Promise<void> {
    this.#loading = images;
    const bitmaps = await Promise.allSettled(images.map((it) => createImageBitmap(it, { premultiplyAlpha: 'premultiply' })));
    if (this.#loading !== images) return;
    this.#loading = undefined;
    for (const sprite of this.#sprites.removeChildren()) sprite.destroy();
    for (const sheet of this.#sheets) sheet?.destroy();
    this.#sheets = bitmaps.map((it) => (it.status === 'fulfilled' ? new Sheet(it.value) : undefined));
  }

  paint(frame: Frame): void {
    this.#camera = frame;
    if (this.#loading) return;
    if (this.#renderer.width !== this.width || this.#renderer.height !== this.height) this.#renderer.resize(this.width, this.height);
    this.#trace(this.#ground, frame.ground);
    this.#place(frame.sprites);
    this.#trace(this.#lines, frame.lines);
    this.#renderer.background.color = frame.background;
    this.#renderer.render(this.#stage);
  }

  /** Between the canvas's pixels and the map's metres, as of the last frame. */
  toMap({ x, y }: Point): Point {
    const { zoom, origin } = this.#camera;
    return { x: (x - origin.x) / zoom, y: (origin.y - y) / zoom };
  }

  #place(listed: Listed[]): void {
    const pool = this.#sprites.children;
    while (pool.length < listed.length) this.#sprites.addChild(new Sprite({ anchor: 0.5 }));
    pool.forEach((sprite, index) => {
      const it = listed[index];
      const texture = it && (it.form === 'picture' ? this.#sheets[it.image]?.textureFor(it) : it.form === 'ellipse' ? this.#disc : Texture.WHITE);
      sprite.visible = texture !== undefined;
      if (!it || !texture) return;
      sprite.texture = texture;
      sprite.position.set(it.x, it.y);
      sprite.scale.set(it.width / texture.width, it.height / texture.height);
      sprite.rotation = it.angle;
      sprite.alpha = it.opacity;
      if (sprite.tint !== it.colour) sprite.tint = it.colour;
    });
  }

  #trace(graphics: Graphics, paths: Path[]): void {
    graphics.visible = paths.length > 0;
    if (!graphics.visible) return;
    graphics.clear();
    for (const { points, closed, width, colour: color, opacity: alpha } of paths) {
      graphics.poly(points, closed || width === 0);
      if (width === 0) graphics.fill({ color, alpha });
      else graphics.stroke({ color, alpha, width: width * this.density });
    }
  }
}
