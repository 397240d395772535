// The line to Python. One request is in flight at a time, and the newest of each kind waits.
// A line that is lost comes back by itself, in the page's state.
import { Session } from "#plot/bokeh";
import { held, unpack } from "#transport/wire";

const HEARTBEAT = 3000;
const PATIENCE = 5000; // ms without an answer, before a silent line counts as lost

export class Connection {
  waiting = new Map();
  inFlight = null;
  count = 0;
  failures = 0;
  paused = 0;

  /**
   * The `page` gives its `query()`, and `cursor()`: the name and value of the player's setting,
   * which goes along with each request. It is told of scenes, and of how the line is.
   */
  constructor(handshake, page) {
    Object.assign(this, { handshake, page });
  }

  start() {
    addEventListener("offline", () => this.session?.close());
    addEventListener("online", () => this.retry && this.open());
    setInterval(() => this.inFlight || this.session?.expectAnswer(PATIENCE), HEARTBEAT);
    this.open();
  }

  async open() {
    clearTimeout(this.retry);
    this.retry = null;
    const url = `${location.origin.replace("http", "ws")}${location.pathname}/ws`;
    const query = this.page.query();
    try {
      this.session = await Session.open(url, this.handshake.token, query, 2 * PATIENCE);
    } catch (error) {
      return this.lose(/1013/.test(error.message) ? "full" : "gone");
    }
    const channel = this.session.models.get("channel");
    if (channel.version !== this.handshake.version) return location.reload(); // The server was upgraded.
    channel.properties.scene.change.connect(() => this.receive(channel.scene));
    this.session.closed.then(() => this.lose("gone"));
    this.failures = 0;
    this.firstOfLine = this.count + 1;
    this.reachable = false;
    this.page.onOpen();
    this.flush();
  }

  async lose(cause) {
    const jobs = [this.inFlight, ...this.waiting.values()].filter(Boolean);
    clearTimeout(this.deadline);
    this.session = this.inFlight = null;
    this.waiting.clear();
    // What the learner changed waits for the line. A table's steps only made sense to that visit.
    for (const job of jobs) {
      if (job.request?.table) job.done({ problem: "The connection was lost. Try again when it is back." });
      else this.waiting.set(job.kind, job);
    }
    this.page.onState();
    this.retry = setTimeout(() => this.open(), Math.min(400 * 2 ** this.failures++, 3000) * (0.5 + Math.random()));
    if (cause === "gone" && this.failures === 1) this.page.onLost(cause);
    if (cause === "gone" && (await this.isBlocked())) cause = "blocked";
    if (!this.session) this.page.onLost(cause);
  }

  /** Plain requests got through before this try and after it. Once could be a server coming back. */
  async isBlocked() {
    const before = this.reachable;
    const signal = AbortSignal.timeout(PATIENCE);
    this.reachable = await fetch("healthz", { signal }).then(
      (reply) => reply.ok,
      () => false,
    );
    return before && this.reachable;
  }

  get state() {
    if (!this.session) return "offline";
    return this.inFlight || this.waiting.size || this.paused ? "busy" : "idle";
  }

  /** Whether a change of this kind is still unanswered. */
  awaits(kind) {
    return this.waiting.has(kind) || this.inFlight?.kind === kind;
  }

  /**
   * A job has a `kind`, and may have a widget's `text`, a `request`, and a function to run when
   * it is `done`. With `moves`, the player goes to the step that Python answers with.
   */
  send(job) {
    this.waiting.delete(job.kind);
    this.waiting.set(job.kind, job);
    this.flush();
  }

  /** Send a request that nothing may replace, and get its scene or answer. */
  ask(request, options) {
    return new Promise((done) => this.send({ kind: Symbol(), request, done, ...options }));
  }

  flush() {
    this.page.onState();
    const jobs = [...this.waiting.values()];
    const job = jobs.find(({ request }) => request?.table) ?? (this.paused ? null : jobs[0]);
    if (!job || this.inFlight || !this.session) return;
    this.waiting.delete(job.kind);
    this.inFlight = job;
    const { models } = this.session;
    if ("text" in job) models.get(job.kind).value = job.text;
    const [name, cursor] = this.page.cursor();
    const moved = job.kind === name || job.request?.query !== undefined ? {} : { cursor };
    const has = ++this.count === this.firstOfLine ? { has: held() } : {}; // or Python would send it all again
    models.get("channel").request = JSON.stringify({ id: this.count, ...has, ...moved, ...job.request });
    this.deadline = setTimeout(
      () => this.session?.close(),
      this.page.onTable() || job.request?.table ? 20 * PATIENCE : 1.6 * PATIENCE,
    );
  }

  /** Hold back all but a table's steps while `work` runs. */
  async exclusively(work) {
    this.paused++;
    try {
      return await work();
    } finally {
      this.paused--;
      this.flush();
    }
  }

  receive(text) {
    const job = this.inFlight;
    this.inFlight = null;
    clearTimeout(this.deadline);
    const reply = job.request?.table ? JSON.parse(text).answer : unpack(text);
    // After the rest of this message, which may set widgets; and Python works while we paint.
    queueMicrotask(() => {
      if (!job.moves) this.flush();
      if (!job.request?.table) this.page.onScene(reply, job);
      job.done?.(reply);
      this.flush();
    });
  }
}
