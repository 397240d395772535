// A page's requests to Python. One is in flight at a time, and the newest of each kind waits.
/** @import { Reply, Request, Scene } from "#messages" */
import { held, unpack } from "#transport/wire";

/**
 * All that the scripts know of a host. A transport carries text in order, and comes back by itself after a loss.
 * Where Python shares its model with others, the transport also hears that the player has `moved`.
 * @typedef {(listener: Listener, root: string) => Carrier} Transport
 * @typedef {{ send(text: string): void, moved?(cursor: () => number): void } & Partial<Serverless>} Carrier
 * @typedef {Pick<Line, "opened" | "received" | "changed" | "lost"> & { waits?(): void }} Listener
 * @typedef {"gone" | "full" | "blocked" | "slow"} Trouble
 *
 * @typedef {object} Serverless What a host without a server does in the place of one.
 * @property {(query: string, lesson: Scene) => Promise<string | undefined>} prepared a scene that needs no Python
 * @property {() => Promise<string>} savedPage
 * @property {(image: HTMLImageElement, link: string) => void} showQrCode
 *
 * @typedef {object} Job
 * @property {string | symbol} kind
 * @property {Request} request
 * @property {boolean} [moves] whether the player goes to the step that Python answers with
 * @property {(reply: Reply) => void} [done]
 *
 * @typedef {object} Client
 * @property {{ slug: string, version: string, place: { goal: [string, string] | null } | null }} config
 * @property {Scene} scene
 * @property {() => string} query
 * @property {() => number | undefined} cursor
 * @property {() => void} onOpen
 * @property {() => void} onState
 * @property {(cause?: Trouble) => void} onLost
 * @property {(scene: Scene, moves?: boolean) => void} onScene
 */

/** The transport, which outlasts each lesson's connection and so keeps the visitor's place. */
export class Line {
  isOpen = false;
  /** @type {Trouble | undefined} */
  trouble;
  /** @type {Connection | undefined} */
  user;
  /** @type {Connection[]} The senders of the requests that are still unanswered. */
  senders = [];
  /** Aborted while the server is gone, since a request on a dead line would hang for minutes. */
  reachable = new AbortController();

  /** @param {Transport} connect @param {string} root */
  start(connect, root) {
    this.transport = connect(this, root);
    for (const job of this.user?.waiting.values() ?? []) this.user?.answerAhead(job);
  }

  opened() {
    this.isOpen = true;
    if (this.reachable.signal.aborted) this.reachable = new AbortController();
    this.user?.open();
  }

  /** @param {string} text */
  received(text) {
    if (this.trouble === "slow") this.user?.page.onLost();
    this.trouble = undefined;
    if ((this.senders.shift() ?? this.user) === this.user) this.user?.receive(unpack(text));
  }

  /** A scene that answers no request: someone else changed the model. @param {string} text @param {boolean} moves */
  changed(text, moves) {
    this.user?.page.onScene(/** @type {Scene} */ (unpack(text)), moves);
  }

  /** The host is there, and has not been asked anything for a while. */
  waits() {
    if (!this.senders.length) return;
    this.trouble = "slow";
    this.user?.page.onLost(this.trouble);
  }

  /** @param {Trouble} [cause] */
  lost(cause) {
    Object.assign(this, { isOpen: false, senders: [], trouble: cause ?? this.trouble });
    if (cause === "gone") this.reachable.abort();
    else if (cause && this.reachable.signal.aborted) this.reachable = new AbortController();
    this.user?.lose();
  }

  /** @param {Connection} sender @param {Request} request */
  send(sender, request) {
    this.senders.push(sender);
    this.transport?.send(JSON.stringify(request));
  }
}

/** @param {Job} job */
const onTable = ({ request }) => request.type.includes("Table");

export class Connection {
  /** @type {Map<string | symbol, Job>} */
  waiting = new Map();
  /** @type {Job | undefined} */
  inFlight;
  ready = false;
  paused = 0;

  /** @param {Line} line @param {Client} page */
  constructor(line, page) {
    this.line = line;
    this.page = page;
  }

  /** Take the line over from the lesson before. */
  start() {
    this.line.user = this;
    if (this.line.isOpen) this.open();
    else this.lose();
  }

  /** Python learns the page's state anew on each line, so nothing is lost with one. */
  open() {
    const { config } = this.page;
    this.line.send(this, {
      type: "Open",
      lesson: config.slug,
      query: this.page.query(),
      has: held(),
      goal: config.place?.goal,
      history: Array.from(this.page.scene.history ?? [], Number),
    });
  }

  lose() {
    const jobs = [...(this.inFlight ? [this.inFlight] : []), ...this.waiting.values()];
    Object.assign(this, { ready: false, inFlight: undefined, waiting: new Map() });
    // What the learner changed waits for the line. A table's steps only made sense to that visit.
    for (const job of jobs) {
      if (onTable(job)) job.done?.({ type: "Problem", message: "The connection was lost. Try again when it is back." });
      else this.waiting.set(job.kind, job);
    }
    this.page.onState();
    if (this.line.trouble) this.page.onLost(this.line.trouble);
  }

  get state() {
    if (!this.ready) return "offline";
    return this.inFlight || this.waiting.size || this.paused ? "busy" : "idle";
  }

  /** Whether a change of this kind is still unanswered. @param {string} kind */
  awaits(kind) {
    return this.waiting.has(kind) || this.inFlight?.kind === kind;
  }

  /** @param {Job} job */
  send(job) {
    this.waiting.delete(job.kind);
    this.waiting.set(job.kind, job);
    this.flush();
    if (!this.line.isOpen) this.answerAhead(job);
  }

  /** Until Python is there, a host may have a link's scene ready. @param {Job} job */
  async answerAhead(job) {
    const { request } = job;
    if (request.type !== "Load" || request.gesture) return;
    const text = await this.line.transport?.prepared?.(request.query, this.page.scene);
    if (!text || this.line.isOpen || this.line.user !== this || this.waiting.get(job.kind) !== job) return;
    for (const [kind, earlier] of this.waiting) {
      if (earlier === job) break;
      if (earlier.request.type === "Change" || earlier.request.type === "Gesture") this.waiting.delete(kind);
    }
    this.waiting.delete(job.kind);
    this.inFlight = job;
    this.receive(unpack(text));
  }

  /**
   * Send a request that nothing may replace, and get its reply.
   * @param {Request} request
   * @param {{ moves?: boolean }} [options]
   * @returns {Promise<Reply>}
   */
  ask(request, options) {
    return new Promise((done) => this.send({ kind: Symbol(), request, done, ...options }));
  }

  flush() {
    if (this.line.user !== this) return;
    this.page.onState();
    const jobs = [...this.waiting.values()];
    const job = jobs.find(onTable) ?? (this.paused ? undefined : jobs[0]);
    if (!job || this.inFlight || !this.ready) return;
    this.waiting.delete(job.kind);
    this.inFlight = job;
    const { request } = job;
    const fromHere =
      request.type === "Change" || request.type === "Gesture" || request.type === "Refresh" || request.type === "Crowd";
    this.line.send(this, fromHere ? { ...request, cursor: this.page.cursor() } : request);
  }

  /** Hold back all but a table's steps while `work` runs. @param {() => Promise<void>} work */
  async exclusively(work) {
    this.paused++;
    try {
      await work();
    } finally {
      this.paused--;
      this.flush();
    }
  }

  /** @param {Reply} reply */
  receive(reply) {
    const job = this.inFlight;
    this.inFlight = undefined;
    if (reply.type === "Opened") {
      if (reply.version !== this.page.config.version) return location.reload(); // The server was upgraded.
      this.ready = true;
      this.page.onOpen();
    } else if (reply.type === "Scene") {
      if (!job?.moves) this.flush(); // Python works while we paint.
      this.page.onScene(reply, job?.moves);
    }
    job?.done?.(reply);
    this.flush();
  }
}
