// The line to Python. One request is in flight at a time, and the newest of each kind waits.
import { openSession } from "bokeh";
import { unpack } from "wire";

export class Connection {
  waiting = new Map();
  inFlight = null;
  count = 0;

  /** `cursor` gives the name and value of the player's setting, which goes along with each request. */
  constructor({ token, cursor, onScene, onLost, onState }) {
    Object.assign(this, { token, cursor, onScene, onLost, onState });
  }

  async open(query) {
    const url = `${location.origin.replace("http", "ws")}${location.pathname}/ws`;
    const { document } = await openSession(url, this.token, query);
    document.on_event("connection_lost", () => this.lose());
    this.models = new Map(document.roots().map((model) => [model.name, model]));
    const channel = this.models.get("channel");
    channel.properties.scene.change.connect(() => this.receive(channel.scene));
    this.flush();
  }

  lose() {
    this.models = null;
    this.onState();
    this.onLost();
  }

  get state() {
    if (!this.models) return "offline";
    return this.inFlight || this.waiting.size ? "busy" : "idle";
  }

  /** Whether a change of this kind is still unanswered. */
  awaits(kind) { return this.waiting.has(kind) || this.inFlight?.kind === kind; }

  /**
   * A job has a `kind`, and may have a widget's `text`, a `request`, and a function to run when
   * it is `done`. With `moves`, the player goes to the step that Python answers with.
   */
  send(job) {
    this.waiting.delete(job.kind);
    this.waiting.set(job.kind, job);
    this.flush();
  }

  flush() {
    this.onState();
    const [job] = this.waiting.values();
    if (!job || this.inFlight || !this.models) return;
    this.waiting.delete(job.kind);
    this.inFlight = job;
    if ("text" in job) this.models.get(job.kind).value = job.text;
    const [name, cursor] = this.cursor();
    const moved = job.kind === name || job.kind === "query" ? {} : { cursor };
    this.models.get("channel").request = JSON.stringify({ id: ++this.count, ...moved, ...job.request });
  }

  receive(text) {
    const job = this.inFlight;
    this.inFlight = null;
    const scene = unpack(text);
    // After the rest of this message, which may set widgets; and Python works while we paint.
    queueMicrotask(() => {
      if (!job.moves) this.flush();
      this.onScene(scene, job);
      job.done?.();
      this.flush();
    });
  }
}
