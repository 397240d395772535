// Frames painted on a canvas as a video file, by the browser's own encoder.
import { mp4 } from "#plot/mp4";
import { webm } from "#plot/webm";

/** @import { Bytes } from "#plot/bytes" */
/**
 * @typedef {object} Track
 * @property {string} codec
 * @property {number} width
 * @property {number} height
 * @property {number} rate frames a second
 * @property {{key: boolean, data: Bytes}[]} frames
 * @property {Bytes} description what a decoder must know first
 */
/** @typedef {{format: "MP4" | "WebM", content: BlobPart, even: boolean}} Video */
/** @typedef {(canvas: HTMLCanvasElement, count: number, paint: (frame: number) => void) => Promise<Video>} Recorder */

export const RATE = 30;
/** The most that H.264 allows at level 4, which every slide program plays. */
export const LARGEST = [1920, 1080];
const BITRATE = 6e6;
// H.264's baseline profile never reorders frames, which our MP4 could not say.
const CODECS = ["avc1.42e028", "vp09.00.40.08", "vp8"];
const RECORDED = ["video/mp4;codecs=avc1", "video/webm"];

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Each frame gets its time from its number, so a slow machine only takes longer.
 * @type {(config: VideoEncoderConfig) => Recorder}
 */
const frameByFrame = (config) => async (canvas, count, paint) => {
  /** @type {Track} */
  const track = { ...config, rate: RATE, frames: [], description: new Uint8Array() };
  /** @type {Error | undefined} */
  let failure;
  const encoder = new VideoEncoder({
    output(chunk, metadata) {
      const data = new Uint8Array(chunk.byteLength);
      chunk.copyTo(data);
      track.frames.push({ key: chunk.type === "key", data });
      const description = metadata?.decoderConfig?.description;
      if (description) track.description = new Uint8Array(/** @type {ArrayBuffer} */ (description));
    },
    error(error) {
      failure = error;
    },
  });
  try {
    encoder.configure(config);
    for (let i = 0; i < count; i++) {
      paint(i);
      const frame = new VideoFrame(canvas, { timestamp: (1e6 * i) / RATE, duration: 1e6 / RATE });
      encoder.encode(frame, { keyFrame: i % (2 * RATE) === 0 });
      frame.close();
      do await pause(0);
      while (encoder.encodeQueueSize > 3 && !failure);
      if (failure) throw failure;
    }
    await encoder.flush();
  } finally {
    if (encoder.state !== "closed") encoder.close();
  }
  const h264 = config.codec.startsWith("avc1");
  return { format: h264 ? "MP4" : "WebM", content: (h264 ? mp4 : webm)(track), even: true };
};

/**
 * A page that is neither on HTTPS nor on this computer has no VideoEncoder, and records by the clock.
 * @type {(mimeType: string) => Recorder}
 */
const inRealTime = (mimeType) => async (canvas, count, paint) => {
  paint(0);
  const stream = canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITRATE });
  /** @type {Promise<BlobEvent>} */
  const recorded = new Promise((resolve) => {
    recorder.ondataavailable = resolve;
  });
  recorder.start();
  try {
    for (let i = 0, start = performance.now(); i < count; i++) {
      paint(i);
      await pause(start + (1000 * (i + 1)) / RATE - performance.now());
    }
  } finally {
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  }
  const { data } = await recorded;
  if (!data.size) throw new Error("The browser recorded nothing.");
  return { format: mimeType.includes("mp4") ? "MP4" : "WebM", content: data, even: false };
};

/** @type {Recorder} */
export async function record(canvas, count, paint) {
  const { width, height } = canvas;
  for (const codec of "VideoEncoder" in window ? CODECS : []) {
    const config = { codec, width, height, bitrate: BITRATE, framerate: RATE };
    if ((await VideoEncoder.isConfigSupported(config)).supported) return frameByFrame(config)(canvas, count, paint);
  }
  const type = RECORDED.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!type) throw new Error("This browser cannot write video.");
  return inRealTime(type)(canvas, count, paint);
}
