// The last two minutes of the server's figures.
import { byId, make } from "./dom.js";

/** @typedef {import("./api.js").Status} Status */

const POINTS = 120;

/** @type {{title: string, unit: string, digits: number, values: number[], of: (now: Status, before: Status) => number}[]} */
const charts = [
  { title: "Players", unit: "", digits: 0, values: [], of: (now) => now.players },
  { title: "Rooms", unit: "", digits: 0, values: [], of: (now) => now.rooms },
  { title: "Workers busy", unit: "%", digits: 1, values: [], of: (now, before) => (100 * (now.cpu_seconds - before.cpu_seconds)) / (now.time - before.time) / now.workers },
  { title: "Lateness", unit: " ms", digits: 2, values: [], of: (now, before) => (1000 * (now.lateness_seconds - before.lateness_seconds)) / Math.max(now.steps - before.steps, 1) },
  { title: "Sent", unit: " kB/s", digits: 1, values: [], of: (now, before) => (now.bytes_out - before.bytes_out) / (now.time - before.time) / 1000 },
  { title: "Round trip", unit: " ms", digits: 0, values: [], of: (now) => now.round_trip_ms },
  { title: "Loss", unit: "%", digits: 1, values: [], of: (now) => 100 * now.loss },
];

/** @type {Status | undefined} */
let last;

/** @param {Status} status */
export function showCharts(status) {
  // A server that has restarted counts from 0 again.
  const before = last && last.cpu_seconds <= status.cpu_seconds ? last : { ...status, time: status.time - 1 };
  last = status;
  byId("charts").replaceChildren(
    ...charts.map((chart) => {
      const value = chart.of(status, before);
      chart.values = [...chart.values, value].slice(-POINTS);
      const top = Math.max(...chart.values);
      const points = chart.values.map((it, i) => `${POINTS - chart.values.length + i},${98 - (96 * it) / (top || 1)}`).join(" ");
      return make(
        "figure",
        { title: `The top of the chart is ${top.toFixed(chart.digits)}${chart.unit}` },
        make("figcaption", {}, make("span", { class: "quiet" }, chart.title), make("b", {}, value.toFixed(chart.digits) + chart.unit)),
        make("svg", { viewBox: `0 0 ${POINTS} 100`, preserveAspectRatio: "none" }, make("polyline", { points })),
      );
    }),
  );
}
