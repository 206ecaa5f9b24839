import { signal } from "@preact/signals";
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { type Point, type Rect, type Size, scaleToFit } from "./layout";
import { centreOf } from "./pen";

const MARGIN = 24;
const MAX_FITTED_SCALE = 1.5;
const MAX_SCALE = 4;

/** Pans and zooms a canvas by wheel, drag and pinch, or on request. */
export class Camera {
  readonly transform = signal(zoomIdentity);
  readonly #canvas;
  #world: Size = { width: 0, height: 0 };
  readonly #zoom = zoom<HTMLCanvasElement, unknown>()
    .clickDistance(5)
    .on("zoom", (event) => {
      this.transform.value = event.transform;
    });

  constructor(canvas: HTMLCanvasElement) {
    // A double click is a pick here, not a zoom.
    this.#canvas = select(canvas).call(this.#zoom).on("dblclick.zoom", null);
  }

  /** Keeps later moves from losing the map. Shows all of it, unless an edit has hardly changed it. */
  frame(world: Rect): void {
    const wasZoomedIn = this.transform.peek().k > this.#zoom.scaleExtent()[0];
    const isMuchTheSame = (["width", "height"] as const).every(
      (side) => Math.abs(world[side] - this.#world[side]) < world[side] / 20,
    );
    this.#world = world;
    const scale = this.#fittedScale(world);
    const { width, height } = this.#view();
    const [dx, dy] = [width / scale / 2, height / scale / 2];
    this.#zoom.scaleExtent([scale, MAX_SCALE]).translateExtent([
      [-dx, -dy],
      [world.width + dx, world.height + dy],
    ]);
    if (!wasZoomedIn || !isMuchTheSame) this.show(world);
  }

  show(rect: Rect): void {
    const { width, height } = this.#view();
    const { x, y } = centreOf(rect);
    const centred = zoomIdentity.translate(width / 2, height / 2 + MARGIN / 4);
    this.#zoom.transform(this.#canvas, centred.scale(this.#fittedScale(rect)).translate(-x, -y));
  }

  /** Moves only if the rectangle is off screen or too small to make out. */
  reveal(rect: Rect): void {
    const transform = this.transform.peek();
    const { width, height } = this.#view();
    const [left, top] = transform.apply([rect.x, rect.y]);
    const [right, bottom] = transform.apply([rect.x + rect.width, rect.y + rect.height]);
    const inView = left >= 0 && top >= 0 && right <= width && bottom <= height;
    if (!inView || bottom - top < 13) this.show(rect);
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(this.#canvas, factor);
  }

  pointAt({ offsetX, offsetY }: MouseEvent): Point {
    const [x, y] = this.transform.peek().invert([offsetX, offsetY]);
    return { x, y };
  }

  #view(): Size {
    return this.#canvas.node()!.getBoundingClientRect();
  }

  #fittedScale(rect: Rect): number {
    const { width, height } = this.#view();
    const inner = { width: width - MARGIN, height: height - 2 * MARGIN };
    return Math.min(MAX_FITTED_SCALE, scaleToFit(rect, inner));
  }
}
