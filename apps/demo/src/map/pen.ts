import type { ZoomTransform } from "d3-zoom";
import type { Point, Rect, Size } from "./layout";

const COLOURS = [
  ...(["text", "muted", "surface", "ground", "line", "wire", "site", "rack", "host"] as const),
  ...(["accent", "on-accent", "warning", "danger", "danger-tint", "gain", "loss"] as const),
];

/** The name of a colour of the style sheet's theme. */
export type Colour = (typeof COLOURS)[number];

export interface Style {
  readonly fill?: Colour;
  readonly stroke?: Colour;
  readonly width?: number;
  readonly dashed?: boolean;
}

interface TextStyle {
  readonly colour: Colour;
  readonly size: number;
  readonly maxWidth: number;
  readonly bold?: boolean;
}

/** Draws on a canvas in screen pixels, so that lines and letters stay sharp at any zoom. */
export class Pen {
  readonly scale: number;
  /** The part of the layout that is on screen. */
  readonly visible: Rect;
  readonly #context: CanvasRenderingContext2D;
  readonly #zoom: ZoomTransform;
  readonly #colours: Map<Colour, string>;
  readonly #font: string;

  /** Clears the canvas. */
  constructor(canvas: HTMLCanvasElement, { width, height }: Size, zoom: ZoomTransform) {
    const style = getComputedStyle(canvas);
    this.#colours = new Map(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    this.#font = style.fontFamily;
    this.#zoom = zoom;
    this.scale = zoom.k;
    const [x, y] = zoom.invert([0, 0]);
    this.visible = { x, y, width: width / zoom.k, height: height / zoom.k };
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.#context = canvas.getContext("2d")!;
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.#context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
  }

  onScreen = ({ x, y }: Point): Point => ({ x: this.#zoom.applyX(x), y: this.#zoom.applyY(y) });

  rectOnScreen(rect: Rect): Rect {
    const { x, y } = this.onScreen(rect);
    return { x, y, width: rect.width * this.scale, height: rect.height * this.scale };
  }

  rect({ x, y, width, height }: Rect, style: Style, radius = 0): void {
    const context = this.#context;
    if (radius < 1.5 && style.fill && !style.stroke) {
      context.fillStyle = this.#colours.get(style.fill)!;
      context.fillRect(x, y, width, height);
      return;
    }
    context.beginPath();
    context.roundRect(x, y, width, height, radius < 1.5 ? 0 : radius);
    this.#finish(style);
  }

  /** Fills with a CSS colour that is the same in both themes. */
  swatch({ x, y, width, height }: Rect, colour: string): void {
    this.#context.fillStyle = colour;
    this.#context.fillRect(x, y, width, height);
  }

  lines(lines: readonly (readonly Point[])[], style: Style): void {
    this.#context.beginPath();
    for (const [first, ...rest] of lines) {
      this.#context.moveTo(first!.x, first!.y);
      for (const { x, y } of rest) this.#context.lineTo(x, y);
    }
    this.#finish(style);
  }

  text(text: string, { x, y }: Point, style: TextStyle): void {
    this.#context.fillStyle = this.#colours.get(style.colour)!;
    this.#context.fillText(this.#shorten(text, style), x, y + 0.5);
  }

  /** Text in a rounded tag centred on a point. */
  tag(text: string, centre: Point, style: Style & TextStyle): void {
    const height = style.size + 8;
    const shown = this.#shorten(text, style);
    const width = Math.max(height, this.#context.measureText(shown).width + style.size);
    const corner = { x: centre.x - width / 2, y: centre.y - height / 2 };
    this.rect({ ...corner, width, height }, style, height / 2);
    this.text(shown, centre, style);
  }

  /** Sets the font, and cuts the middle out of a name that is too long: both ends tell. */
  #shorten(text: string, { size, maxWidth, bold }: TextStyle): string {
    this.#context.font = `${bold ? 600 : 400} ${size}px ${this.#font}`;
    const { width } = this.#context.measureText(text);
    if (width <= maxWidth) return text;
    const kept = Math.max(2, Math.floor((text.length * maxWidth) / width) - 2);
    const tail = Math.ceil(kept / 2);
    return `${text.slice(0, kept - tail)}…${text.slice(-tail)}`;
  }

  #finish({ fill, stroke, width = 1, dashed }: Style): void {
    const context = this.#context;
    if (fill) {
      context.fillStyle = this.#colours.get(fill)!;
      context.fill();
    }
    if (!stroke) return;
    context.strokeStyle = this.#colours.get(stroke)!;
    context.lineWidth = width;
    context.setLineDash(dashed ? [8, 4] : []);
    context.stroke();
  }
}

export const centreOf = (rect: Rect): Point => ({
  x: rect.x + rect.width / 2,
  y: rect.y + rect.height / 2,
});

export const grown = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});
