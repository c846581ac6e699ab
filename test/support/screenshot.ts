import { execFile } from "node:child_process";
import { promisify } from "node:util";

export type Colour = [red: number, green: number, blue: number];

/** The ground of a hint of many lines. */
export const isSheet = ([red, green, blue]: Colour) =>
  red === 0x26 && green === 0x2a && blue === 0x34;

/** Runs an X program to its end, and returns what it printed. */
export async function runOn(display: string, command: string, ...args: string[]) {
  const env = { ...process.env, DISPLAY: display };
  const options = { env, encoding: "buffer", maxBuffer: 2 ** 26 } as const;
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** The pixels of a 24-bit Xvfb screen, or of one window on it. */
export async function screenshot(display: string, window?: string) {
  const dump = await runOn(display, "xwd", "-silent", ...(window ? ["-id", window] : ["-root"]));
  // The XWD header is a list of big-endian numbers, and is followed by 12 bytes for each colour.
  const field = (index: number) => dump.readUInt32BE(4 * index);
  const [width, height, bytesPerPixel, stride] = [field(4), field(5), field(11) / 8, field(12)];
  const start = field(0) + 12 * field(19);
  const leastSignificantFirst = field(7) === 0;

  function at(x: number, y: number): Colour {
    const offset = start + y * stride + x * bytesPerPixel;
    const pixel = leastSignificantFirst
      ? dump.readUIntLE(offset, bytesPerPixel)
      : dump.readUIntBE(offset, bytesPerPixel);
    return [(pixel >> 16) & 255, (pixel >> 8) & 255, pixel & 255];
  }

  return picture(width, height, at);
}

/** From what `grim -t ppm` prints. */
export function readPpm(file: Buffer) {
  const [header, width, height] = /^P6\s(\d+) (\d+)\s255\s/.exec(file.toString("latin1", 0, 32));
  return picture(Number(width), Number(height), (x, y) => {
    const offset = header.length + 3 * (y * Number(width) + x);
    return [file[offset], file[offset + 1], file[offset + 2]];
  });
}

function picture(width: number, height: number, at: (x: number, y: number) => Colour) {
  /** The box around the pixels that match, and their number. */
  function find(matches: (colour: Colour, x: number, y: number) => boolean) {
    let [left, top, right, bottom, count] = [width, height, 0, 0, 0];
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (!matches(at(x, y), x, y)) continue;
        [left, right] = [Math.min(left, x), Math.max(right, x + 1)];
        [top, bottom] = [Math.min(top, y), y + 1];
        count++;
      }
    }
    return { left, top, right, bottom, width: right - left, height: bottom - top, count };
  }

  function ppm() {
    const pixels = Array.from({ length: width * height }, (_, n) =>
      at(n % width, Math.floor(n / width)),
    );
    return Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), Buffer.from(pixels.flat())]);
  }

  return { at, find, ppm, height };
}
