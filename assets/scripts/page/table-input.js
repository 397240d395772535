// The ways in which a learner hands over a table: a chosen file, a dropped one, and pasted or typed cells.
/** @import { Page } from "#page/lesson" */
import { byId } from "#page/dom";

const PAUSE = 400; // ms after typing
const LONGEST_SHOWN = 50000; // characters; a longer paste would make the box slow

/** @param {Page} page @param {(bytes: ArrayBuffer | undefined, problem: string) => Promise<void>} offer */
export function wireSources({ config, signal }, offer) {
  const picker = byId("file", HTMLInputElement);
  const box = byId("paste", HTMLTextAreaElement);
  let timer = 0;

  /** @param {Blob | undefined} file */
  async function take(file) {
    clearTimeout(timer);
    if (!file) return;
    byId("use-table").hidden = true;
    if (file.size > config.maxBytes) {
      return offer(
        undefined,
        `The file is over the limit of ${config.maxBytes / 2 ** 20} MB. Keep fewer rows or columns.`,
      );
    }
    // A copy, since the file on disk may change or go.
    return offer(await file.arrayBuffer().catch(() => undefined), "That is not a file that can be read.");
  }

  picker.onchange = async () => {
    box.value = "";
    await take(picker.files?.[0]);
    picker.value = "";
  };
  box.oninput = () => {
    clearTimeout(timer);
    byId("use-table").hidden = true;
    timer = setTimeout(() => (box.value.trim() ? take(new Blob([box.value])) : offer(undefined, "")), PAUSE);
  };
  box.onpaste = (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/[\r\n]/.test(text.trim())) return; // Rows replace the table; less is an edit.
    event.preventDefault();
    box.value = text.length > LONGEST_SHOWN ? "" : text;
    take(new Blob([text]));
  };

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop") return;
    box.value = "";
    byId("data", HTMLDialogElement).showModal();
    take(event.dataTransfer.files[0]);
  }
  addEventListener("dragover", onDrag, { signal });
  addEventListener("drop", onDrag, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
}
