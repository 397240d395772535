// One track of VP8 or VP9 frames as a WebM file (RFC 9559).
import { ascii, joined, uint } from "#plot/bytes";

/** @import { Bytes } from "#plot/bytes" */
/** @import { Track } from "#plot/video" */

const IDS = {
  EBML: 0x1a45dfa3,
  DocType: 0x4282,
  DocTypeVersion: 0x4287,
  DocTypeReadVersion: 0x4285,
  Segment: 0x18538067,
  Info: 0x1549a966,
  TimestampScale: 0x2ad7b1,
  Duration: 0x4489,
  MuxingApp: 0x4d80,
  WritingApp: 0x5741,
  Tracks: 0x1654ae6b,
  TrackEntry: 0xae,
  TrackNumber: 0xd7,
  TrackUID: 0x73c5,
  TrackType: 0x83,
  CodecID: 0x86,
  DefaultDuration: 0x23e383,
  Video: 0xe0,
  PixelWidth: 0xb0,
  PixelHeight: 0xba,
  Cues: 0x1c53bb6b,
  CuePoint: 0xbb,
  CueTime: 0xb3,
  CueTrackPositions: 0xb7,
  CueTrack: 0xf7,
  CueClusterPosition: 0xf1,
  Cluster: 0x1f43b675,
  Timestamp: 0xe7,
  SimpleBlock: 0xa3,
};

/** @type {(name: keyof typeof IDS, ...parts: (Bytes | number)[]) => Bytes} */
function element(name, ...parts) {
  const content = joined(parts.map((part) => (typeof part === "number" ? uint(part, 4) : part)));
  const id = uint(IDS[name], IDS[name].toString(16).length / 2);
  return joined([id, uint(0x08, 1), uint(content.length, 4), content]); // The size takes five bytes.
}

/** @param {Track} track */
export function webm({ width, height, rate, frames, codec }) {
  /** @param {number} frame */
  const time = (frame) => Math.round((1000 * frame) / rate);
  const duration = new Uint8Array(8);
  new DataView(duration.buffer).setFloat64(0, time(frames.length));
  const app = ascii("mathviz");
  const head = joined([
    element(
      "Info",
      element("TimestampScale", 1e6),
      element("Duration", duration),
      element("MuxingApp", app),
      element("WritingApp", app),
    ),
    element(
      "Tracks",
      element(
        "TrackEntry",
        element("TrackNumber", 1),
        element("TrackUID", 1),
        element("TrackType", 1),
        element("CodecID", ascii(codec === "vp8" ? "V_VP8" : "V_VP9")),
        element("DefaultDuration", Math.round(1e9 / rate)),
        element("Video", element("PixelWidth", width), element("PixelHeight", height)),
      ),
    ),
  ]);
  const keys = frames.flatMap(({ key }, i) => (key ? [i] : []));
  const clusters = keys.map((first, k) => {
    const blocks = frames.slice(first, keys[k + 1]).map(({ key, data }, i) => {
      const [track, flags] = [uint(0x81, 1), uint(key ? 0x80 : 0, 1)];
      return element("SimpleBlock", track, uint(time(first + i) - time(first), 2), flags, data);
    });
    return element("Cluster", element("Timestamp", time(first)), ...blocks);
  });
  /** @param {number} start of the clusters, in the segment */
  const cues = (start) => {
    const points = keys.map((first, k) => {
      const position = clusters.slice(0, k).reduce((sum, { length }) => sum + length, start);
      const where = element("CueTrackPositions", element("CueTrack", 1), element("CueClusterPosition", position));
      return element("CuePoint", element("CueTime", time(first)), where);
    });
    return element("Cues", ...points);
  };
  return joined([
    element("EBML", element("DocType", ascii("webm")), element("DocTypeVersion", 2), element("DocTypeReadVersion", 2)),
    element("Segment", head, cues(head.length + cues(0).length), ...clusters),
  ]);
}
