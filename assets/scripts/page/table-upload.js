// Sends a file to Python in pieces.
/** @import { Preview, Problem } from "#messages" */
/** @import { Connection } from "#transport/connection" */

const PIECE = 600000; // bytes; as base64, within the socket's limit

/** @param {ArrayBuffer} bytes @returns {Promise<string>} */
const base64 = (bytes) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([bytes]));
  });

/**
 * Gives how the file was read. Only one upload may run at a time.
 * @param {Connection} connection
 * @param {{ bytes: ArrayBuffer, sheet?: string, table?: string, reading?: string }} source
 * @param {(message: string, progress: number) => void} report a negative progress is unknown
 */
export async function upload(connection, { bytes, sheet, table, reading }, report) {
  for (let offset = 0; offset === 0 || offset < bytes.byteLength; offset += PIECE) {
    report("Sending the table…", offset / (bytes.byteLength || 1));
    const piece = await base64(bytes.slice(offset, offset + PIECE));
    const reply = await connection.ask({ type: "TablePiece", offset, piece });
    if (reply.type === "Problem") return reply;
  }
  report("Reading the table…", -1);
  return /** @type {Preview | Problem} */ (await connection.ask({ type: "ReadTable", sheet, name: table, reading }));
}
