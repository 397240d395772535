// Gets a learner's table to Python: from the dialog, or from this browser's store.
import { notify } from "#page/notices";
import { forgetTable, loadTable, saveTable } from "#page/table-store";

const PIECE = 600000; // bytes; as base64, within the socket's limit
const LONGEST_LIST = 8000; // characters of feature names in a link
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const csvRow = (names) =>
  names.map((name) => (/[",\n\r]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(",");
const csvNames = (row) =>
  (row.match(/"(?:[^"]|"")*"|[^,]+/g) ?? []).map((name) =>
    name.replace(/^"(.*)"$/s, (_, text) => text.replaceAll('""', '"')),
  );
const sameNames = (a, b) => a.length === b.length && a.every((name) => b.includes(name));

const base64 = (bytes) =>
  new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1]) });
    reader.readAsDataURL(new Blob([bytes]));
  });

export class OwnTable {
  single = byId("columns").dataset.type === "radio";

  constructor(page) {
    this.page = page;
    this.stored = loadTable().catch(() => undefined);
    this.stored.then((stored) => {
      if (page.scene.needs && stored?.table === page.scene.settings.table)
        byId("need").textContent = "Opening your table…";
    });
    for (const id of ["open-data", "choose-table"]) byId(id).onclick = () => this.open();
    byId("file").onchange = ({ target }) =>
      this.offer(target.files[0]).then(() => {
        target.value = "";
      });
    byId("paste").onpaste = (event) => {
      event.preventDefault();
      this.offer(new Blob([event.clipboardData.getData("text")]));
    };
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(), {
      signal: page.signal,
    });
    addEventListener(
      "drop",
      (event) => {
        if (!event.dataTransfer.files.length) return;
        event.preventDefault();
        this.showDialog();
        this.offer(event.dataTransfer.files[0]);
      },
      { signal: page.signal },
    );
    for (const button of document.querySelectorAll("[data-table]"))
      button.onclick = () => this.look({ table: button.dataset.table });
    byId("sheet").onchange = ({ target }) => this.look({ file: this.candidate.file, sheet: target.value });
    byId("target").onchange = () => this.showColumns(this.chosen());
    byId("use-table").onclick = () => this.use();
    byId("own-data").onclick = () => this.leave();
    byId("forget-table").onclick = () => this.forget();
  }

  async ask(request) {
    const reply = await this.page.connection.ask(request);
    return reply.type === "Problem" ? { problem: reply.message } : reply;
  }

  say(message, progress) {
    byId("data-message").textContent = message;
    if (this.page.scene.needs) byId("need").textContent = progress === undefined ? this.page.scene.needs : message;
    byId("progress").hidden = progress === undefined;
    if (progress >= 0) byId("progress").value = progress;
    else byId("progress").removeAttribute("value");
  }

  /** Send a file, and get how it was read, or a problem. Two files' pieces must not mix. */
  upload(source) {
    const unreadable = () => ({ problem: "This browser could not read the file. Choose it again." });
    return (this.uploads = Promise.resolve(this.uploads)
      .then(() => this.send(source))
      .catch(unreadable));
  }

  async send({ file, sheet }) {
    const bytes = await file.arrayBuffer();
    for (let offset = 0; offset === 0 || offset < bytes.byteLength; offset += PIECE) {
      this.say("Sending the table…", offset / (bytes.byteLength || 1));
      const answer = await this.ask({
        type: "TablePiece",
        offset,
        piece: await base64(bytes.slice(offset, offset + PIECE)),
      });
      if (answer.problem) return answer;
    }
    this.say("Reading the table…", -1);
    return this.ask({ type: "ReadTable", sheet });
  }

  /** On each new connection: send the stored table if the link names it, or names nothing at all. */
  async restore() {
    const { connection, scene } = this.page;
    const bare = !location.search && !this.restored && !this.turn;
    this.restored = true;
    this.dropPreview(); // The server has not seen it.
    if (!bare && !scene.settings.table.startsWith("mine:")) return;
    const stored = await this.stored;
    if (!stored || !(bare || stored.table === scene.settings.table)) return;
    const { problem } = await this.upload(stored);
    this.say("");
    if (problem) notify(problem);
    else if (bare) this.apply(stored);
    else connection.ask({ type: "Refresh" }, { moves: Boolean(scene.needs) });
  }

  dropPreview() {
    this.candidate = null;
    byId("preview").hidden = byId("use-table").hidden = true;
    this.say("");
  }

  async showDialog() {
    byId("data").showModal();
    byId("forget-table").hidden = !(await this.stored);
  }

  async open() {
    await this.showDialog();
    const stored = await this.stored;
    const { table } = this.page.scene.settings;
    if (table && !table.startsWith("mine:")) this.look({ table });
    else if (stored && stored.table !== this.candidate?.table) this.look(stored);
  }

  async offer(file) {
    if (!file) return;
    this.dropPreview();
    if (file.size > this.page.config.maxBytes)
      return this.say(
        `The file is over the limit of ${this.page.config.maxBytes / 2 ** 20} MB. Keep fewer rows or columns.`,
      );
    // A copy, since the file on disk may change or go.
    const bytes = await file.arrayBuffer().catch(() => this.say("That is not a file that can be read."));
    if (bytes) await this.look({ file: new Blob([bytes]) });
  }

  /** Preview a file, or one of the lecturer's tables. */
  async look(source) {
    const turn = (this.turn = {});
    byId("use-table").hidden = true;
    const preview = await (source.file ? this.upload(source) : this.ask({ type: "PreviewTable", name: source.table }));
    if (turn !== this.turn) return;
    this.dropPreview();
    if (preview.problem) return this.say(preview.problem);
    const size = preview.rows
      ? [`${preview.rows.toLocaleString("en-US")} rows, ${preview.columns.length} columns.`]
      : [];
    this.say([...size, ...preview.notes].join(" "));
    const candidate = (this.candidate = { ...source, ...preview });
    const linked = this.linked(preview.table);
    const sheets = source.file ? preview.sheets : [];
    byId("preview").hidden = false;
    byId("use-table").hidden = !preview.columns.length;
    byId("sheet-choice").hidden = sheets.length < 2;
    byId("sheet").replaceChildren(...sheets.map((name) => new Option(name, name, false, name === source.sheet)));
    const numbers = preview.columns.filter(({ kind }) => kind === "number").map(({ name }) => name);
    byId("target").replaceChildren(
      ...numbers.map(
        (name) => new Option(name, name, false, name === (linked.target || source.target || numbers.at(-1))),
      ),
    );
    candidate.numbers = numbers;
    this.showColumns(
      linked.features ?? (this.single && source.single ? [source.single] : source.features) ?? preview.usable,
    );
  }

  /** The columns that the page's link names, if it is a link to this table. */
  linked(name) {
    const { table, target, features } = this.page.scene.settings;
    return table === name ? { target, features: features ? csvNames(features) : undefined } : {};
  }

  /** The feature for lessons that plot against one. Numbers make a better x than categories. */
  bestSingle(features) {
    return features.find((name) => this.candidate.numbers.includes(name)) ?? features[0];
  }

  chosen() {
    return [...byId("columns").querySelectorAll("input:checked")].map((input) => input.value);
  }

  showColumns(wanted) {
    const target = byId("target").value;
    const formerTarget =
      this.target !== target && this.shown === this.candidate && this.candidate.usable.includes(this.target)
        ? [this.target]
        : [];
    Object.assign(this, { target, shown: this.candidate });
    const marked = [...wanted, ...formerTarget].filter((name) => name !== target);
    const features = this.single ? [this.bestSingle(marked)] : marked;
    const table = byId("columns");
    table.replaceChildren();
    table
      .insertRow()
      .append(...["Column", "Read as", "First values"].map((textContent) => make("th", { scope: "col", textContent })));
    for (const { name, kind, note, examples } of this.candidate.columns) {
      const label = make("label");
      label.append(
        make("input", {
          type: table.dataset.type,
          name: "feature",
          value: name,
          checked: features.includes(name),
          disabled: kind === "unusable" || name === target,
        }),
        name,
      );
      const row = table.insertRow();
      row.insertCell().append(label);
      row.insertCell().textContent = [name === target ? "the target" : kind, note].filter(Boolean).join(" · ");
      row.insertCell().textContent = examples.join(", ");
    }
  }

  /** Show a table in this lesson. Gives Python's objection, if it has one. */
  async apply({ table, target, features, single }) {
    const used = this.single ? [single ?? features[0]] : features;
    const row = csvRow(used);
    // No list stands for all the usable columns.
    const keys = new URLSearchParams({ table, target, features: row.length > LONGEST_LIST ? "" : row });
    const scene = await this.page.connection.ask(
      { type: "Load", query: String(keys), gesture: "suit_table" },
      { moves: true },
    );
    return scene.notices[0];
  }

  async use() {
    const { file, sheet, table, usable, features: before } = this.candidate;
    const { target } = this;
    const chosen = this.chosen();
    if (!chosen.length) return this.say("Mark at least one feature.");
    const withoutTarget = (names) => names.filter((name) => name !== target);
    if (csvRow(chosen).length > LONGEST_LIST && !sameNames(chosen, withoutTarget(usable)))
      return this.say("These names are too long for a link. Mark fewer features.");
    const features = this.single ? [...new Set([...withoutTarget(before ?? usable), ...chosen])] : chosen;
    const record = { file, sheet, table, target, features, single: this.bestSingle(chosen) };
    this.say("Fitting…", -1);
    // A link that was waiting for this very file keeps its own settings.
    const linked = this.linked(table);
    const awaited =
      this.page.scene.needs && linked.target === target && sameNames(linked.features ?? withoutTarget(usable), chosen);
    const problem = awaited
      ? (await this.page.connection.ask({ type: "Refresh" }, { moves: true })).needs
      : await this.apply(record);
    this.say(problem ?? "");
    if (problem) return;
    if (file) {
      this.stored = Promise.resolve(record);
      await saveTable(record).catch(() =>
        notify("This browser cannot keep the table, so it will be gone after a reload."),
      );
    }
    byId("data").close();
  }

  async leave() {
    byId("data").close();
    await this.page.connection.ask({ type: "Load", query: "" }, { moves: true });
  }

  async forget() {
    this.stored = Promise.resolve(undefined);
    this.turn = {};
    this.dropPreview();
    await forgetTable().catch(() => {});
    if (this.page.scene.settings.table.startsWith("mine:")) await this.leave();
    byId("data").close();
    await this.ask({ type: "ForgetTable" });
  }
}
