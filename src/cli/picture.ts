import type { Points } from "../protocol/gestures.js";
import type { Outline } from "../protocol/outlines.js";

/** The bit of each dot in a Braille character, by row and then column. */
const dotBits = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];

/** A stroke as lines of Braille dots, with `●` where it starts. Dots are about square. */
export function picture(path: Outline | Points, cols: number, rows: number): string[] {
  const dots = fit(path, cols * 2 - 1, rows * 4 - 1);
  const cells = new Uint8Array(cols * rows);
  const cellAt = (x: number, y: number): number => (y >> 2) * cols + (x >> 1);

  for (const [index, [toX, toY]] of dots.entries()) {
    const [fromX, fromY] = dots[index - 1] ?? [toX, toY];
    const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1);
    for (let step = 0; step <= steps; step++) {
      const x = Math.round(fromX + ((toX - fromX) * step) / steps);
      const y = Math.round(fromY + ((toY - fromY) * step) / steps);
      cells[cellAt(x, y)] = (cells[cellAt(x, y)] ?? 0) | (dotBits[(y & 3) * 2 + (x & 1)] ?? 0);
    }
  }

  const glyphs = Array.from(cells, (bits) => (bits ? String.fromCharCode(0x2800 + bits) : " "));
  if (dots[0]) glyphs[cellAt(...dots[0])] = "●";
  return Array.from({ length: rows }, (_, row) =>
    glyphs.slice(row * cols, (row + 1) * cols).join(""),
  );
}

/** Centres the path in a box, keeping its proportions. */
function fit(path: Outline | Points, width: number, height: number): Outline {
  const span = (axis: 0 | 1): { middle: number; size: number } => {
    const values = path.map((point) => point[axis]).sort((a, b) => a - b);
    const [low = 0, high = 0] = [values[0], values.at(-1)];
    return { middle: (low + high) / 2, size: Math.max(high - low, 1) };
  };
  const [across, down] = [span(0), span(1)];
  const scale = Math.min(width / across.size, height / down.size);
  return path.map(([x, y]) => [
    Math.round(width / 2 + (x - across.middle) * scale),
    Math.round(height / 2 + (y - down.middle) * scale),
  ]);
}

/** A picture with lines of text to its right. */
export function captioned(pictureLines: string[], caption: string[]): string {
  const blank = " ".repeat(pictureLines[0]?.length ?? 0);
  return Array.from({ length: Math.max(pictureLines.length, caption.length) }, (_, row) =>
    `  ${pictureLines[row] ?? blank}   ${caption[row] ?? ""}`.trimEnd(),
  ).join("\n");
}
