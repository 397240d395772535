// The lecturer's side of a live room: tells phones what is shown, and runs the votes.
/** @import { Poll, RoomReply, Show } from "#messages" */
/** @import { Page } from "#page/lesson" */
import { pageKeys } from "#page/address";
import { all, byId, make } from "#page/dom";
import { notify } from "#page/notices";
import { kept, roomLine } from "#page/room";
import { setText } from "#page/slots";
import { csv } from "#plot/csv";

/**
 * @typedef {{ lesson: string, question: string, labels: string[], counts: number[] }} Round
 * @typedef {object} Hosting The server stores nothing, so this tab holds all that a room needs to come back.
 * @property {string} code
 * @property {string} secret
 * @property {Poll | null} poll
 * @property {string} where the stop or lesson that the poll belongs to
 * @property {Record<string, number[]>} votes
 * @property {Record<number, Round>} rounds by the polls' numbers
 * @property {number} polls
 */

/** @type {ReturnType<typeof kept<Hosting>>} */
export const hosting = kept("mathviz.hosting");

/** @param {Page} page */
export async function openRoom(page) {
  const reply = await fetch(`${page.config.root}room/new`, { method: "POST" }).catch(() => undefined);
  if (!reply?.ok) return notify("The server cannot open a room now. Try again in a moment.");
  return new Projector(page, { ...(await reply.json()), poll: null, where: "", votes: {}, rounds: {}, polls: 0 });
}

export class Projector {
  members = 0;
  trouble = "Connecting…";
  sent = "";
  /** The starts that the page has been asked to draw. */
  crowd = "";

  /** @param {Page} page @param {Hosting} state */
  constructor(page, state) {
    this.page = page;
    this.state = state;
    this.line = roomLine(page.config.root, state.code, {
      first: () => ({ type: "Claim", secret: state.secret, show: this.show, votes: state.votes }),
      receive: (reply) => this.receive(reply),
      lost: () => this.receive({ type: "Refusal", reason: "unknown" }),
    });
    this.attach(page);
  }

  /** @returns {Show} */
  get show() {
    const keys = ["lecture", "entry", "hide"].filter((key) => pageKeys.has(key));
    const rest = keys.map((key) => `&${new URLSearchParams({ [key]: String(pageKeys.get(key)) })}`).join("");
    return { type: "Show", link: `${this.page.config.slug}?${this.page.query()}${rest}`, poll: this.state.poll };
  }

  get task() {
    return this.page.config.place?.question ? this.page.tasks.elements[0] : undefined;
  }

  /** @param {Page} page */
  attach(page) {
    const { state } = this;
    Object.assign(this, { page, crowd: "" });
    page.room = this;
    document.body.classList.add("hosting");
    const link = `${location.origin}${page.config.root}${page.config.slug}?room=${state.code}`;
    byId("room-qr", HTMLImageElement).src = `${page.config.root}qr.svg?link=${encodeURIComponent(link)}`;
    byId("room-address").textContent = `${location.host}${page.config.root}join`;
    byId("room-code").textContent = state.code;
    byId("room-loopback").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    byId("room-beat").onclick = () => this.beat(1);
    byId("room-again").onclick = () => this.askAgain();
    byId("room-starts").onclick = () => this.ask("start");
    byId("room-save").onclick = () => this.save();
    byId("room-end").onclick = () => this.end();

    const where = [page.config.slug, pageKeys.get("lecture"), pageKeys.get("entry")].join();
    const { poll } = state;
    if (where !== state.where) Object.assign(state, { where, poll: null });
    else if (poll?.kind === "choice" && poll.stage !== "revealed") page.predict.begin(poll.question);
    else if (poll?.kind === "choice") state.poll = null;
    if (!state.poll && this.task?.dataset.low) this.ask("number");
    if (!state.poll && this.task?.dataset.now !== undefined) this.ask("goal");
    this.changed();
  }

  /** The lecturer has no vote. */
  vote() {
    return false;
  }

  /** @param {Poll["kind"]} kind */
  ask(kind) {
    const { state, page } = this;
    const question = kind === "choice" ? page.predict.name : kind === "start" ? "starts" : page.tasks.name;
    const options = kind === "choice" ? page.predict.options.length : 1;
    Object.assign(state, { poll: { id: ++state.polls, kind, question, options, stage: "open" }, votes: {} });
    if (kind === "start") page.player.go(0);
    this.changed();
  }

  askAgain() {
    const { poll } = this.state;
    const { predict } = this.page;
    if (poll?.kind === "choice" && !predict.asking) predict.ask(predict.current);
    else if (poll) this.ask(poll.kind);
  }

  /** The clicker closes an open vote, and then shows the answer. Says whether it took the press. @param {number} direction */
  beat(direction) {
    const { poll } = this.state;
    if (!poll || poll.stage === "revealed" || (direction < 0 && poll.stage === "open")) return false;
    if (direction < 0) this.askAgain();
    else if (poll.stage === "open") poll.stage = poll.kind === "goal" ? "revealed" : "closed";
    else if (poll.kind === "choice") this.page.predict.answer();
    else {
      poll.stage = "revealed";
      if (poll.kind === "start") this.page.player.play();
      else this.page.tasks.reveal();
    }
    this.changed();
    return true;
  }

  /** The page calls this whenever it has come to rest in a state. */
  changed() {
    const { state, page } = this;
    const { predict } = page;
    const voting = state.poll?.kind === "choice" && state.poll.stage !== "revealed";
    if (predict.isOpen && predict.asking && !predict.answered && !(voting && state.poll?.question === predict.name))
      return void this.ask("choice");
    if (voting && !predict.isOpen) state.poll = null;
    else if (voting && state.poll && predict.answered) state.poll.stage = "revealed";
    const text = JSON.stringify(this.show);
    if (text !== this.sent) this.line.send(this.show);
    this.sent = text;
    this.display();
  }

  /** @param {RoomReply} reply */
  receive(reply) {
    if (reply.type === "Refusal" && reply.reason === "ended") return this.close();
    this.trouble = reply.type === "Refusal" ? "Reconnecting…" : "";
    if (reply.type === "Tally") {
      this.members = reply.members;
      if (reply.poll === this.state.poll?.id) this.state.votes = reply.votes;
    }
    this.display();
  }

  /** @param {Poll} poll @returns {Round} */
  count({ kind, question }) {
    const votes = Object.values(this.state.votes).map(([first]) => first);
    const round = { lesson: this.page.config.slug, question };
    if (kind === "goal" || kind === "start")
      return { ...round, labels: [kind === "goal" ? "Goal met" : "Starts"], counts: [votes.length] };
    const { low, high } = this.task?.dataset ?? {};
    const labels =
      kind === "number"
        ? ["Too low", "Right", "Too high"]
        : this.page.predict.options.map((option) => option.textContent);
    const bins =
      kind === "number" ? votes.map((vote) => Number(vote >= Number(low)) + Number(vote > Number(high))) : votes;
    return { ...round, labels, counts: labels.map((_, i) => bins.filter((bin) => bin === i).length) };
  }

  display() {
    const { state, page, members } = this;
    const { poll } = state;
    const voted = Object.keys(state.votes).length;
    const round = poll && this.count(poll);
    if (poll && round) state.rounds[poll.id] = round;
    hosting.save(state);

    const verb = { choice: "voted", number: "answered", goal: "met the goal", start: "dropped a start" };
    const words = poll
      ? `${voted} of ${Math.max(members, voted)} ${verb[poll.kind]}${poll.stage === "open" ? "" : " · closed"}`
      : `${members} joined`;
    setText(byId("room-count"), this.trouble || words);
    setText(
      byId("room-beat"),
      poll?.stage === "open" ? "Close the vote" : poll?.kind === "number" ? "Show the answer" : "Run it",
    );
    byId("room-beat").hidden = !poll || poll.stage === "revealed";
    byId("room-again").hidden = !poll || poll.stage === "open";
    byId("room-save").hidden = !state.polls;
    const drops = page.scene.plots.some(({ handles }) =>
      handles?.some((/** @type {{drops: boolean}} */ handle) => handle.drops),
    );
    byId("room-starts").hidden = !(page.config.takesCrowd && drops) || (poll !== null && poll.stage !== "revealed");

    const closed = poll && poll.stage !== "open" ? round : null;
    const own = closed && poll?.kind === "number" ? closed.labels : [];
    byId("room-bars").replaceChildren(...own.map((textContent) => make("div", { textContent })));
    for (const bar of all(document, "[data-votes]")) delete bar.dataset.votes;
    const bars = poll?.kind === "choice" ? page.predict.options : all(byId("room-bars"), "div");
    for (const [i, bar] of closed ? bars.entries() : []) {
      bar.dataset.votes = String(closed?.counts[i]);
      bar.style.setProperty("--share", `${(100 * Number(bar.dataset.votes)) / (voted || 1)}%`);
    }
    this.drawCrowd(poll?.kind === "start" && closed ? Object.values(state.votes) : []);
  }

  /** @param {number[][]} votes */
  drawCrowd(votes) {
    const starts = /** @type {[number, number][]} */ (votes);
    if (String(starts) === this.crowd) return;
    this.crowd = String(starts);
    this.page.connection.send({ kind: "crowd", request: { type: "Crowd", starts } });
  }

  save() {
    const rows = Object.entries(this.state.rounds).flatMap(([id, { lesson, question, labels, counts }]) =>
      labels.map((label, i) => [Number(id), lesson, question, label, counts[i]]),
    );
    const text = csv([["round", "lesson", "question", "answer", "votes"], ...rows]);
    make("a", {
      href: `data:text/csv;charset=utf-8,${encodeURIComponent(text)}`,
      download: `votes-${this.state.code}.csv`,
    }).click();
  }

  end() {
    if (!confirm("End this room? Save the tallies first if you want them.")) return;
    this.line.send({ type: "End" });
    this.close();
  }

  close() {
    this.line.close();
    this.drawCrowd([]);
    hosting.save();
    this.page.room = undefined;
    document.body.classList.remove("hosting");
  }
}
