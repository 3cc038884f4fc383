import type { Kind } from "../../../api/types";
import { lookOf } from "../../../ui/kinds";
import { hasFailed, type Step } from "../../replay/outline";
import type { Bar, Stretch, Track } from "../track";
import { blocksOf } from "./blocks";
import { onScreen } from "./zoom";

/** From the top, in CSS pixels: the turns' names, the marks, the lanes, and find's hits. */
export const ROWS = { marks: 21, lanesFrom: 28, lanesTo: 54, bottom: 60 };

export const pitchOf = ({ lanes }: Track) => (ROWS.lanesTo - ROWS.lanesFrom + 1) / lanes;
export const colourOf = (kind: Kind, failed: boolean) => (failed ? "var(--danger)" : lookOf(kind).colour);

export interface Marks {
  noted: ReadonlySet<Step>;
  stops: ReadonlyMap<Step, unknown>;
  hits: ReadonlySet<Step>;
}

export interface Scene extends Marks {
  track: Track;
  visible: Stretch;
  hiddenKinds: ReadonlySet<Kind>;
}

interface Brush {
  pen: CanvasRenderingContext2D;
  width: number;
  x: (position: number) => number;
  use: (colour: string) => void;
}

export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const pen = canvas.getContext("2d");
  const width = canvas.clientWidth;
  if (!pen || width === 0) return;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(ROWS.bottom * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `500 11px ${getComputedStyle(canvas).fontFamily}`;

  // A canvas knows neither custom properties nor light-dark(), so the element works them out.
  const colours = new Map<string, string>();
  function use(colour: string) {
    if (!colours.has(colour)) {
      canvas.style.color = colour;
      colours.set(colour, getComputedStyle(canvas).color);
    }
    if (pen) pen.fillStyle = colours.get(colour) ?? "";
  }

  const brush = { pen, width, use, x: (position: number) => Math.floor(onScreen(scene.visible, position) * width) };
  paintPauses(brush, scene.track);
  paintSteps(brush, scene);
  paintTurns(brush, scene.track.bars);
  paintMarks(brush, scene);
}

function paintPauses({ pen, width, x, use }: Brush, { pauses }: Track) {
  use("var(--text-faint)");
  const middle = (ROWS.lanesFrom + ROWS.lanesTo) / 2;
  for (const { from, to } of pauses) {
    const [left, right] = [Math.max(0, x(from)), Math.min(width, x(to))];
    if (right - left < 5) continue;
    // Two slashes, as on a chart's broken axis.
    for (const centre of [(left + right) / 2 - 2, (left + right) / 2 + 2]) {
      pen.fill(new Path2D(`M${centre + 1.5} ${middle - 6}h1.2l-4 12h-1.2z`));
    }
  }
}

function paintSteps({ pen, width, use }: Brush, { track, visible, hiddenKinds }: Scene) {
  const pitch = pitchOf(track);
  for (const isHidden of [true, false]) {
    const bars = track.bars.filter(({ step }) => hiddenKinds.has(step.event.kind) === isHidden);
    for (const block of blocksOf(bars, visible, width)) {
      use(isHidden ? "var(--line)" : colourOf(block.kind, block.failed));
      const isWide = block.width > 3;
      const top = Math.round(ROWS.lanesFrom + block.lane * pitch);
      pen.beginPath();
      pen.roundRect(block.x, top, block.width - Number(isWide), Math.floor(pitch) - 1, isWide ? 2 : 0);
      pen.fill();
    }
  }
}

function paintTurns({ pen, width, x, use }: Brush, bars: Bar[]) {
  const openers = bars.filter(({ step }, at) => bars[at - 1]?.step.turn !== step.turn);
  let [lineFree, nameFree] = [-Infinity, -Infinity];
  openers.forEach(({ step, from }, at) => {
    const [left, right] = [x(from), x(openers[at + 1]?.from ?? 1)];
    if (right <= 0 || left >= width || left < lineFree) return;
    const name = `Turn ${step.turn.number}`;
    const nameEnd = left + pen.measureText(name).width + 5;
    const isNamed = left >= nameFree && nameEnd <= width;
    use("var(--line-strong)");
    pen.fillRect(left, isNamed ? 2 : ROWS.lanesFrom - 5, 1, isNamed ? ROWS.lanesFrom - 2 : 5);
    lineFree = left + 5;
    if (!isNamed) return;
    use("var(--text-faint)");
    pen.fillText(name, Math.max(0, left) + 5, 12);
    nameFree = nameEnd + 24;
  });
}

function paintMarks({ pen, width, x, use }: Brush, { track, noted, stops, hits }: Scene) {
  // Each sort has a shape and a place of its own, so that a step can have all, and colour is not needed.
  const sorts: [has: (step: Step) => boolean, colour: string, shape: (x: number) => string][] = [
    [(step) => hits.has(step), "var(--warning)", (at) => `M${at} ${ROWS.lanesTo + 2}h4v4h-4z`],
    [(step) => stops.has(step), "var(--accent)", (at) => `M${at + 4} ${ROWS.marks - 3}l4 4l-4 4l-4 -4z`],
    [(step) => noted.has(step), "var(--warning)", (at) => `M${at} ${ROWS.marks - 4}h8v6h-5l-3 3z`],
    [hasFailed, "var(--danger)", (at) => `M${at} ${ROWS.marks - 3}h8l-4 8z`],
  ];
  const taken = new Map<Step, number>();
  sorts.forEach(([has, colour, shape], sort) => {
    use(colour);
    let paintedAt = -Infinity;
    for (const { step, from } of track.bars) {
      if (!has(step) || x(from) === paintedAt || x(from) < 0 || x(from) > width) continue;
      paintedAt = x(from);
      const before = taken.get(step) ?? 0;
      if (sort > 0) taken.set(step, before + 1);
      pen.fill(new Path2D(shape(Math.min(paintedAt + 2, width - 8) + before * 9)));
    }
  });
}
