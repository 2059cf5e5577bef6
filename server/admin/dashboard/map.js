// A room from above: what is solid, and a box for each entity.

/** @typedef {import("./api.js").Body} Body */

export class MapView {
  /** @type {Body[]} */
  #bodies = [];
  #solids = new Path2D();
  #size = { width: 1, height: 1 };
  #toScreen = new DOMMatrix();
  #canvas;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(id: number) => void} choose
   */
  constructor(canvas, choose) {
    this.#canvas = canvas;
    canvas.addEventListener("click", (event) => {
      const at = this.#toScreen.inverse().transformPoint({ x: event.offsetX * devicePixelRatio, y: event.offsetY * devicePixelRatio });
      /** @param {Body} body */
      const distance = ({ box }) => Math.hypot((box[0] + box[2]) / 2 - at.x, (box[1] + box[3]) / 2 - at.y);
      if (this.#bodies.length > 0) choose(this.#bodies.reduce((a, b) => (distance(a) <= distance(b) ? a : b)).id);
    });
  }

  /** @param {import("./api.js").Level} level */
  setLevel(level) {
    this.#size = level;
    this.#solids = new Path2D();
    for (const [first, ...rest] of level.solids) {
      this.#solids.moveTo(first[0], first[1]);
      for (const [x, y] of rest) this.#solids.lineTo(x, y);
      this.#solids.closePath();
    }
  }

  /**
   * @param {import("./api.js").Simulation} room
   * @param {number | null} chosen
   */
  draw(room, chosen) {
    const canvas = this.#canvas;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const { width, height } = this.#size;
    const scale = Math.min(canvas.width / width, canvas.height / height);
    this.#toScreen = new DOMMatrix([scale, 0, 0, -scale, (canvas.width - width * scale) / 2, (canvas.height + height * scale) / 2]);
    this.#bodies = room.entities.filter(({ box }) => box[2] > box[0]);

    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(this.#toScreen);
    pen.fillStyle = "#15131d";
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = pen.strokeStyle = "#48425f";
    pen.lineWidth = 1 / scale;
    pen.fill(this.#solids);
    pen.stroke(this.#solids);

    pen.resetTransform();
    pen.font = `${12 * devicePixelRatio}px system-ui`;
    pen.textAlign = "center";
    const names = new Map(room.players.map((player) => [player.entity, player.name]));
    for (const { id, box, hp, kind, state } of this.#bodies) {
      const corner = this.#toScreen.transformPoint({ x: box[0], y: box[3] });
      const across = Math.max((box[2] - box[0]) * scale, 3);
      pen.fillStyle = id === chosen ? "#ffcf4d" : names.has(id) ? "#62a8ff" : hp > 0 ? "#f0566b" : "#8d87a6";
      pen.fillRect(corner.x, corner.y, across, Math.max((box[3] - box[1]) * scale, 3));
      const label = id === chosen ? `${kind}: ${state}` : names.size <= 8 ? names.get(id) : "";
      if (label) pen.fillText(label, corner.x + across / 2, corner.y - 4);
    }
  }
}
