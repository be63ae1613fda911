import type { Box, Point, Size } from "./model";

const LEGIBLE_SCALE = 0.85;
const TEXT_SCALE = 0.3; // below this, text is a blur that only costs time

/** Pans and zooms `scene` inside `frame` by changing one attribute, so that nothing is rendered again. */
export class Camera {
  private x = 0;
  private y = 0;
  private scale = 1;

  constructor(
    private readonly frame: SVGSVGElement,
    private readonly scene: SVGGElement,
    private readonly onMove: (seen: Box, scale: number) => void,
  ) {}

  private get centre(): Point {
    return { x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2 };
  }

  pan(dx: number, dy: number) {
    this.x += dx;
    this.y += dy;
    this.scene.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.scene.classList.toggle("far", this.scale < TEXT_SCALE);
    const { centre, scale } = this;
    const [width, height] = [(2 * centre.x) / scale, (2 * centre.y) / scale];
    this.onMove({ x: (centre.x - this.x) / scale, y: (centre.y - this.y) / scale, width, height }, scale);
  }

  zoom(factor: number, about = this.centre) {
    const scale = Math.max(0.002, Math.min(3, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - about.x) * growth, (this.y - about.y) * growth);
  }

  look(at: Point, scale = Math.max(this.scale, 0.9)) {
    this.scale = scale;
    this.pan(this.centre.x - at.x * scale - this.x, this.centre.y - at.y * scale - this.y);
  }

  fit({ width, height }: Size) {
    this.look(
      { x: width / 2, y: height / 2 },
      Math.min(1, this.frame.clientWidth / width, this.frame.clientHeight / height),
    );
  }

  /** The whole graph if its text can then be read; otherwise the part around `start`, with no room wasted. */
  open(size: Size, start?: Point) {
    this.fit(size);
    if (this.scale >= LEGIBLE_SCALE || !start) return;
    const within = (at: number, whole: number, half: number) => {
      const reach = half / LEGIBLE_SCALE;
      return whole < 2 * reach ? whole / 2 : Math.max(reach, Math.min(whole - reach, at));
    };
    this.look(
      { x: within(start.x, size.width, this.centre.x), y: within(start.y, size.height, this.centre.y) },
      LEGIBLE_SCALE,
    );
  }

  shows({ x, y }: Point): boolean {
    const { x: halfWidth, y: halfHeight } = this.centre;
    const isInside =
      Math.abs(this.x + x * this.scale - halfWidth) < halfWidth &&
      Math.abs(this.y + y * this.scale - halfHeight) < halfHeight;
    return isInside && this.scale >= TEXT_SCALE;
  }
}
