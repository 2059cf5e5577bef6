// Polls the server while the page is on show, and keeps each part up to date.
import { get, post } from "./api.js";
import { showCharts } from "./charts.js";
import { byId, make, show, showTable } from "./dom.js";
import { drawLayer } from "./graph.js";
import { MapView } from "./map.js";

const MOST_ROWS = 500;

/** @type {{room: number | null, entity: number | null, level: string}} */
const chosen = { room: null, entity: null, level: "" };
let version = "";
const map = new MapView(/** @type {HTMLCanvasElement} */ (byId("map")), (id) => (chosen.entity = id));
const picker = /** @type {HTMLSelectElement} */ (byId("pick"));

/** @param {number | null} room */
const chooseRoom = (room) => Object.assign(chosen, { room, entity: null });

/**
 * @param {string} id
 * @param {boolean} visible
 */
const showSection = (id, visible) => byId(id).closest("section")?.toggleAttribute("hidden", !visible);

async function showServer() {
  /** @type {[import("./api.js").Status, import("./api.js").Listing[], import("./api.js").Ban[], import("./api.js").Member[]]} */
  const [status, rooms, bans, fleet] = [await get("status"), await get("rooms"), await get("bans"), await get("fleet")];
  byId("game").textContent = document.title = status.game;
  byId("version").textContent = `version ${status.version}${status.draining ? ", draining" : ""}`;
  version = status.version;
  showCharts(status);
  if (!rooms.some(({ id }) => id === chosen.room)) chooseRoom(rooms[0]?.id ?? null);
  showTable("rooms", ["Name", "Players", "State"], rooms.slice(0, MOST_ROWS).map((room) => ({
    cells: [room.name, `${room.players} of ${room.seats}`, `${room.state}${room.locked ? " (locked)" : ""}`],
    chosen: room.id === chosen.room,
    hint: `room ${room.id}`,
    choose: () => chooseRoom(room.id),
  })));
  showSection("bans", bans.length > 0);
  showTable("bans", ["Who", "Reason"], bans.slice(0, MOST_ROWS).map((ban) => ({
    cells: [ban.address ?? ban.player ?? "", ban.reason],
    buttons: { Lift: () => post("unban", ban, "The ban is lifted.") },
  })));
  showSection("fleet", fleet.length > 0);
  showTable("fleet", ["Server", "Players", "Rooms", "Version"], fleet.map((it) => ({
    cells: [it.address, `${it.players} of ${it.capacity}`, it.rooms, it.draining ? "draining" : it.version],
    chosen: it.self,
  })));
}

/** @param {import("./api.js").Player[]} players */
function showPlayers(players) {
  showTable("players", ["Name", "Address", "Link"], players.slice(0, MOST_ROWS).map((it) => ({
    cells: [it.spectator ? `${it.name} (spectator)` : it.name, it.address, it.away ? "away" : `${it.round_trip_ms} ms`],
    chosen: it.entity === chosen.entity,
    hint: it.id,
    // Everyone without a character has the entity 0.
    choose: () => (chosen.entity = it.entity || null),
    buttons: {
      Kick: () => post("kick", { player: it.id }, `${it.name} is kicked.`),
      Ban: () => {
        const reason = prompt(`Why is ${it.name} banned?`);
        if (reason !== null) post("ban", { player: it.id, reason }, `${it.name} is banned.`);
      },
    },
  })));
}

async function showRoom() {
  const path = `rooms/${chosen.room}`;
  /** @type {import("./api.js").Simulation | null} */
  const room = chosen.room === null ? null : await get(path);
  showPlayers(room?.players ?? []);
  showSection("map", room !== null);
  // A server that has restarted uses the same numbers for rooms and scenes, perhaps on other maps.
  const place = `${version}/${room?.map}/${path}`;
  if (room && chosen.level !== `${place}/${room.scene}`) {
    const level = await get(`${path}/map`);
    if (level) map.setLevel(level);
    chosen.level = `${place}/${level?.scene}`;
  }
  if (room) {
    byId("place").textContent = `${room.map}, step ${room.step}`;
    map.draw(room, chosen.entity);
    const choices = room.entities.slice(0, MOST_ROWS).map(({ id, kind }) => ({ id, kind }));
    if (document.activeElement !== picker) {
      show(picker, choices, () => [make("option", { value: "" }, "Pick an entity, or click one"), ...choices.map(({ id, kind }) => make("option", { value: id }, `${kind} ${id}`))]);
      picker.value = choices.some(({ id }) => id === chosen.entity) ? String(chosen.entity) : "";
    }
  }
  showEntity(room && chosen.entity ? await get(`${path}/entities/${chosen.entity}`) : null);
}

/** @param {import("./api.js").Entity | null} entity */
function showEntity(entity) {
  byId("entity").hidden = !entity;
  if (!entity) return;
  byId("who").textContent = `${entity.kind} ${entity.id}`;
  show(byId("layers"), entity.layers, () => entity.layers.map(drawLayer));
  const values = { hp: `${entity.hp} of ${entity.max_hp}`, score: entity.score, team: entity.team, ...entity.parameters };
  showTable("parameters", [], Object.entries(values).map(([name, value]) => ({ cells: [name, typeof value === "number" ? +value.toFixed(3) : String(value)] })));
  showTable("transitions", [], [...entity.transitions].reverse().map(({ step, state, why }) => ({ cells: [step, state, why] })));
}

/**
 * Waits longer after slow work, so that a large room is asked less often.
 * @param {() => Promise<void>} work
 * @param {number} periodMs
 * @param {(trouble: string) => void} report
 */
async function repeat(work, periodMs, report = () => {}) {
  for (;;) {
    const began = performance.now();
    try {
      if (!document.hidden) await work();
      report("");
    } catch (error) {
      report(error instanceof TypeError ? "The server does not answer." : String(error));
    }
    await new Promise((resolve) => setTimeout(resolve, Math.max(periodMs, Math.min(10 * (performance.now() - began), 1000))));
  }
}

/**
 * @param {string} id
 * @param {(text: string) => void} take
 */
function onSubmit(id, take) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    take(String([...new FormData(form).values()][0]));
    form.reset();
  });
}

onSubmit("login", (token) => sessionStorage.setItem("token", token.trim()));
onSubmit("announce", (text) => post("announce", { text }, "Announced."));
byId("reload").addEventListener("click", () => post("reload", {}, "The game is reloaded."));
byId("drain").addEventListener("click", () => confirm("Take no more players, and then stop the server?") && post("drain", {}, "Draining."));
picker.addEventListener("change", () => {
  chosen.entity = Number(picker.value) || null;
  picker.blur();
});
repeat(showServer, 1000, (trouble) => (byId("trouble").textContent = trouble));
repeat(showRoom, 150);
