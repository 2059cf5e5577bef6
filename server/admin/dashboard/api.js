// The admin API, which docs/operating.md describes.
import { byId } from "./dom.js";

/**
 * @typedef {{game: string, version: string, draining: boolean, time: number, workers: number, players: number, rooms: number, steps: number, lateness_seconds: number, cpu_seconds: number, bytes_out: number, round_trip_ms: number, loss: number}} Status
 * @typedef {{id: number, name: string, players: number, seats: number, private: boolean, locked: boolean, state: string}} Listing
 * @typedef {{name: string, id: string, address: string, entity: number, round_trip_ms: number, spectator: boolean, away: boolean}} Player
 * @typedef {{id: number, kind: string, state: string, hp: number, team: number, box: number[]}} Body
 * @typedef {{step: number, scene: number, map: string, players: Player[], entities: Body[]}} Simulation
 * @typedef {{scene: number, width: number, height: number, solids: number[][][]}} Level
 * @typedef {{label: string, running: boolean, children: TreeNode[]}} TreeNode
 * @typedef {{name: string, path: string, active: boolean, initial: number, parent: number | null, tree?: TreeNode}} State
 * @typedef {{name: string, initial: number, states: State[], transitions: {from: number | null, to: number, label: string}[]}} Layer
 * @typedef {{id: number, kind: string, hp: number, max_hp: number, score: number, team: string, parameters: Record<string, string | number | boolean>, layers: Layer[], transitions: {step: number, state: string, why: string}[]}} Entity
 * @typedef {{address?: string, player?: string, reason: string}} Ban
 * @typedef {{address: string, version: string, players: number, capacity: number, rooms: number, draining: boolean, self: boolean}} Member
 */

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function call(path, options = {}) {
  const token = sessionStorage.getItem("token");
  // Another site's page cannot send a header of its own, so this one vouches for the page behind any proxy.
  const headers = { "Statecraft-Dashboard": "1", ...(token ? { Authorization: `Bearer ${token}` } : {}) };
  const response = await fetch(`api/${path}`, { ...options, headers });
  byId("login").hidden = response.status !== 401;
  return response;
}

/**
 * Null if there is no such thing. Throws on any other failure.
 * @param {string} path
 */
export async function get(path) {
  const response = await call(path);
  const body = await response.json();
  if (!response.ok && response.status !== 404) throw new Error(body.error);
  return response.ok ? body : null;
}

/**
 * Does something, and shows what came of it.
 * @param {string} path
 * @param {object} request
 * @param {string} success
 */
export async function post(path, request, success) {
  const outcome = byId("outcome");
  try {
    const response = await call(path, { method: "POST", body: JSON.stringify(request) });
    const body = await response.json();
    outcome.textContent = [response.ok ? success : (body.error ?? "The old game goes on."), ...(body.problems ?? [])].join("\n");
  } catch (error) {
    outcome.textContent = String(error);
  }
  outcome.hidden = false;
}
