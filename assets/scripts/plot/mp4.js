// One track of H.264 frames as an MP4 file (ISO/IEC 14496-12). Browsers encode frames, but do not pack them.
import { ascii, joined, uint } from "#plot/bytes";

/** @import { Bytes } from "#plot/bytes" */
/** @import { Track } from "#plot/video" */

/** @param {number[]} values */
const words = (...values) => joined(values.map((value) => uint(value, 4)));
/** @param {number} count */
const zeros = (count) => new Uint8Array(count);

/** @type {(type: string, ...parts: Bytes[]) => Bytes} */
function box(type, ...parts) {
  const content = joined(parts);
  return joined([words(8 + content.length), ascii(type), content]);
}

/** @param {Track} track */
export function mp4({ width, height, rate, frames, description }) {
  const [scale, tick, one] = [1000 * rate, 1000, 0x10000];
  const duration = frames.length * tick;
  const identity = words(one, 0, 0, 0, one, 0, 0, 0, 0x40000000);
  const keys = frames.flatMap(({ key }, i) => (key ? [i + 1] : []));
  const size = words(width * one + height);
  const dots = 72 * one; // per inch
  const entry = [words(0, 1), zeros(16), size, words(dots, dots, 0), uint(1, 2), zeros(32), words(0x18ffff)];
  /** @param {number} start of the frames, in the file */
  const movie = (start) => {
    const samples = box(
      "stbl",
      box("stsd", words(0, 1), box("avc1", ...entry, box("avcC", description))),
      box("stts", words(0, 1, frames.length, tick)),
      box("stss", words(0, keys.length, ...keys)),
      box("stsc", words(0, 1, 1, frames.length, 1)),
      box("stsz", words(0, 0, frames.length, ...frames.map(({ data }) => data.length))),
      box("stco", words(0, 1, start)),
    );
    const inThisFile = box("dinf", box("dref", words(0, 1), box("url ", words(1))));
    const media = box(
      "mdia",
      box("mdhd", words(0, 0, 0, scale, duration, 0x55c40000)), // The last is "no language".
      box("hdlr", zeros(8), ascii("vide"), zeros(13)),
      box("minf", box("vmhd", words(1, 0, 0)), inThisFile, samples),
    );
    const header = box("tkhd", words(3, 0, 0, 1, 0, duration), zeros(16), identity, words(width * one, height * one));
    return box(
      "moov",
      box("mvhd", words(0, 0, 0, scale, duration, one, 0x01000000, 0, 0), identity, zeros(24), words(2)),
      box("trak", header, media),
    );
  };
  const type = box("ftyp", ascii("isom"), words(512), ascii("isomiso2avc1mp41"));
  const start = type.length + movie(0).length + 8;
  return joined([type, movie(start), box("mdat", ...frames.map(({ data }) => data))]);
}
