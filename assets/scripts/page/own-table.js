// Brings a table to the lesson: from the data dialog, or from what this browser remembers.
/** @import { Preview, Problem, Request, Scene } from "#messages" */
/** @import { Page } from "#page/lesson" */
/** @import { Choice } from "#page/table-link" */
import { all, byId } from "#page/dom";
import { notify } from "#page/notices";
import { wireSources } from "#page/table-input";
import { completeChoice, isOwn, linkedChoice, queryFor } from "#page/table-link";
import { showPreview } from "#page/table-preview";
import { followedTable, followTable, forgetTable, loadTable, onForgotten, saveTable } from "#page/table-store";
import { upload } from "#page/table-upload";

/** @typedef {Partial<Choice> & { bytes?: ArrayBuffer, sheet?: string }} Source a file, or else a lecturer's table */

export class OwnTable {
  dialog = byId("data", HTMLDialogElement);
  oneFeature = byId("columns").dataset.type === "radio";
  twoLevels = byId("columns").dataset.target === "two-levels";
  stored = loadTable();
  /** What the dialog shows. @type {{ bytes?: ArrayBuffer, preview: Preview, choice: Choice } | undefined} */
  candidate;
  /** Whether a page with no settings may still take up the table of the lesson before. */
  untouched = !location.search;
  queue = Promise.resolve();
  uploads = Promise.resolve();

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    const { table } = this.linked;
    if (table && !page.scene.needs) followTable(isOwn(table) ? null : this.linked);
    this.stored.then((stored) => {
      if (page.scene.needs && stored && stored.table === table) byId("need").textContent = "Opening your table…";
    });
    wireSources(page, (bytes, problem) => this.inTurn(() => this.offer(bytes, problem)));
    onForgotten(() => this.inTurn(() => this.forgotten()), page.signal);
    for (const button of all(document, "[data-table]")) {
      button.onclick = () => this.inTurn(() => this.look({ table: button.dataset.table }));
    }
    const sheets = byId("sheet", HTMLSelectElement);
    sheets.onchange = () => this.inTurn(() => this.look({ bytes: this.candidate?.bytes, sheet: sheets.value }));
    for (const id of ["open-data", "choose-table"]) byId(id).onclick = () => this.open();
    byId("use-table").onclick = () => this.inTurn(() => this.use());
    byId("own-data").onclick = () => this.leave();
    byId("forget-table").onclick = () => this.inTurn(() => forgetTable().then(() => this.forgotten()));
  }

  /** The table and columns that the page's link names. */
  get linked() {
    return linkedChoice(this.page.scene.settings, this.oneFeature);
  }

  /** Each of the learner's steps builds on the one before. @param {() => Promise<void>} step */
  inTurn(step) {
    this.untouched = false;
    this.queue = this.queue.then(() => (this.page.signal.aborted ? undefined : step())).catch(reportError);
    return this.queue;
  }

  /** @param {string} message @param {number} [progress] negative if unknown */
  say(message, progress) {
    if (this.page.signal.aborted) return;
    const bar = byId("progress", HTMLProgressElement);
    const { needs } = this.page.scene;
    byId("data-message").textContent = message;
    if (needs) byId("need").textContent = progress === undefined ? needs : message;
    bar.hidden = progress === undefined;
    if (progress === undefined || progress < 0) bar.removeAttribute("value");
    else bar.value = progress;
  }

  /** @param {Source} source */
  async read({ bytes, sheet, table = "", reading }) {
    const { connection } = this.page;
    if (bytes) {
      // Two files' pieces must not mix.
      const sent = this.uploads.then(() => upload(connection, { bytes, sheet, table, reading }, this.say.bind(this)));
      this.uploads = sent.then(() => {});
      return sent;
    }
    return /** @type {Preview | Problem} */ (await connection.ask({ type: "PreviewTable", name: table, reading }));
  }

  /** @param {Request} request */
  async show(request) {
    return /** @type {Scene} */ (await this.page.connection.ask(request, { moves: true }));
  }

  /** @param {Preview} preview @param {Choice} choice */
  load(preview, choice) {
    return this.show({ type: "Load", query: queryFor(preview, choice, this.oneFeature), gesture: "suit_table" });
  }

  /** On each new connection: send the stored table if the link names it, or names nothing at all. */
  async restore() {
    const { connection, scene } = this.page;
    const { table = "", reading } = this.linked;
    const isBare = this.untouched;
    this.untouched = false;
    this.dropPreview(); // The server has not seen it.
    const followed = isBare && followedTable();
    const stored = await this.stored;
    const source = isBare ? followed || stored : stored?.table === table && { ...stored, reading };
    if (!source) return;
    const preview = await this.read(source);
    this.say("");
    // Not awaited: the connection holds these back until this method has returned.
    if (preview.type === "Problem") {
      if (followed) followTable(null);
      notify(preview.message);
    } else if (isBare) {
      const choice = completeChoice(preview, source, this.twoLevels);
      if (choice.target) this.load(preview, choice); // A table of another lesson may have nothing for this one.
    } else connection.ask({ type: "Refresh" }, { moves: Boolean(scene.needs) });
  }

  dropPreview() {
    this.candidate = undefined;
    byId("preview").hidden = byId("use-table").hidden = true;
    this.say("");
  }

  open() {
    this.dialog.showModal();
    this.inTurn(async () => {
      const stored = await this.stored;
      const { linked } = this;
      byId("forget-table").hidden = !stored;
      if (linked.table && !isOwn(linked.table)) await this.look(linked);
      else if (stored && stored.table !== this.candidate?.preview.table) await this.look(stored);
    });
  }

  /** @param {ArrayBuffer | undefined} bytes @param {string} problem */
  async offer(bytes, problem) {
    byId("forget-table").hidden = !(await this.stored);
    if (bytes) return this.look({ bytes });
    this.dropPreview();
    this.say(problem);
  }

  /** Preview a table. If the page's link names it, its columns and reading are the link's. @param {Source} source */
  async look(source) {
    byId("use-table").hidden = true;
    let preview = await this.read(source);
    const { linked } = this;
    const isLinked = preview.type === "Preview" && preview.table === linked.table;
    if (preview.type === "Preview" && isLinked && preview.reading !== linked.reading) {
      const asLinked = await this.read(linked);
      if (asLinked.type === "Preview") preview = asLinked;
    }
    this.dropPreview();
    if (preview.type === "Problem") return this.say(preview.message);
    const sheets = source.bytes ? preview.sheets : [];
    const { sheet } = preview;
    byId("sheet-choice").hidden = sheets.length < 2;
    byId("sheet").replaceChildren(...sheets.map((name) => new Option(name, name, false, name === sheet)));
    this.present(source.bytes, preview, isLinked ? { ...source, ...linked } : source);
  }

  /** @param {ArrayBuffer | undefined} bytes @param {Preview} preview @param {Partial<Choice>} wanted */
  present(bytes, preview, wanted) {
    const { rows, columns, notes } = preview;
    const choice = completeChoice(preview, wanted, this.twoLevels);
    this.candidate = { bytes, preview, choice };
    this.say(
      [...(rows ? [`${rows.toLocaleString("en-US")} rows, ${columns.length} columns.`] : []), ...notes].join(" "),
    );
    byId("use-table").hidden = !columns.length;
    showPreview(preview, choice, this, {
      choose: (change) => this.present(bytes, preview, { ...choice, ...change }),
      correct: (...item) => this.inTurn(() => this.correct(item)),
    });
  }

  /** @param {string[]} item */
  async correct(item) {
    if (!this.candidate) return;
    const { table, reading, columns } = this.candidate.preview;
    const reply = await this.read({ table, reading: `${reading},${item.map(encodeURIComponent).join(":")}` });
    if (!this.candidate) return;
    const { bytes, preview, choice } = this.candidate;
    if (reply.type === "Problem") {
      this.present(bytes, preview, choice);
      return this.say(reply.message);
    }
    const gained = reply.columns.filter((c, j) => c.suggested && !columns[j]?.suggested).map((c) => c.name);
    const features = reply.columns.map((c) => c.name).filter((name) => [...choice.features, ...gained].includes(name));
    this.present(bytes, reply, { ...choice, features });
  }

  async use() {
    if (!this.candidate) return;
    const { bytes, preview, choice } = this.candidate;
    const used = this.oneFeature ? [choice.single].filter(Boolean) : choice.features;
    const doubt = preview.columns.find((c) => c.choices.length && [choice.target, ...used].includes(c.name));
    if (doubt) {
      byId(`choice-${preview.columns.indexOf(doubt)}-${doubt.choices[0][0]}`).focus();
      return this.say(`First choose how to read “${doubt.name}”.`);
    }
    const needed = this.twoLevels ? "two values, such as yes and no," : "numbers";
    if (!choice.target) return this.say(`The table has no column of ${needed} to predict.`);
    if (!used.length) return this.say("Mark at least one feature.");
    this.say("Fitting…", -1);

    // A link that was waiting for this very file keeps its own settings.
    const { linked } = this;
    const [asLinked, asChosen] = [completeChoice(preview, linked, this.twoLevels), choice].map((c) =>
      queryFor(preview, c, this.oneFeature),
    );
    const isAwaited = this.page.scene.needs && linked.table === choice.table && linked.reading === choice.reading;
    let scene = isAwaited && asLinked === asChosen ? await this.show({ type: "Refresh" }) : undefined;
    if (!scene || scene.needs) scene = await this.load(preview, choice);
    const problem = scene.needs || scene.notices[0];
    this.say(problem ?? "");
    if (problem) return;

    followTable(bytes ? null : choice);
    if (bytes) {
      const record = { ...choice, bytes, sheet: preview.sheet || undefined };
      this.stored = Promise.resolve(record);
      await saveTable(record).catch(() =>
        notify("This browser cannot keep the table, so it will be gone after a reload."),
      );
    }
    this.dialog.close();
  }

  async leave() {
    followTable(null);
    this.dialog.close();
    await this.show({ type: "Load", query: "" });
  }

  async forgotten() {
    this.stored = Promise.resolve(undefined);
    this.dropPreview();
    byId("paste", HTMLTextAreaElement).value = "";
    this.dialog.close();
    if (isOwn(this.page.scene.settings.table)) await this.leave();
    await this.page.connection.ask({ type: "ForgetTable" });
  }
}
