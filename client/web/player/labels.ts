import type { Label } from 'statecraft-client';
import { byId, make } from './dom.ts';

const layer = byId('labels');
/** Each span, and what it last showed. */
const pool: { span: HTMLElement; label: Label | undefined }[] = [];

/** Lays names and numbers over the canvas as HTML, which has every script's letters. */
export function showLabels(labels: Label[], density: number): void {
  while (pool.length < labels.length) pool.push({ span: layer.appendChild(make('span')), label: undefined });
  pool.forEach((entry, index) => {
    const { span, label: last } = entry;
    const label = (entry.label = labels[index]);
    if (!label !== !last) span.hidden = !label;
    if (!label) return;
    if (label.text !== last?.text) span.textContent = label.text;
    if (label.large !== last?.large) span.className = label.large ? 'large' : '';
    if (label.colour !== last?.colour) span.style.color = `#${label.colour.toString(16).padStart(6, '0')}`;
    if (label.opacity !== last?.opacity) span.style.opacity = String(label.opacity);
    if (label.x !== last?.x || label.y !== last.y) span.style.transform = `translate(${label.x / density}px,${label.y / density}px)`;
  });
}
