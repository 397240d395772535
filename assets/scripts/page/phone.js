// A student's side of a live room: follows the projector, and casts this browser's vote.
/** @import { Cast, Poll, RoomReply, Show } from "#messages" */
/** @import { Page } from "#page/lesson" */
import { pageKeys, setPageKey, withValues } from "#page/address";
import { byId } from "#page/dom";
import { go } from "#page/navigation";
import { kept, roomLine } from "#page/room";
import { setText } from "#page/slots";

/** @type {ReturnType<typeof kept<{ code: string, cast: Cast }>>} */
const ballot = kept("mathviz.vote");
const REFUSALS = {
  unknown: "No room has this code now. Still trying…",
  full: "The room is full. Still trying…",
  ended: "The room has ended.",
};

/** Random, and the same in all of this browser's tabs, which so have one vote between them. */
function voter() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    localStorage["mathviz.voter"] ??= fresh;
    return String(localStorage["mathviz.voter"]);
  } catch {
    return fresh;
  }
}

export class Phone {
  following = true;
  trouble = "Joining…";
  counted = false;
  timer = 0;
  /** @type {Show | undefined} */
  show;
  /** What of `show` the page has been given already. */
  applied = { link: "", poll: "" };

  /** @param {Page} page @param {string} code */
  constructor(page, code) {
    this.page = page;
    this.code =
      code
        .toUpperCase()
        .replace(/[^A-Z0-9]/g, "")
        .slice(0, 12) || "0";
    this.cast = ballot.load()?.code === this.code ? ballot.load()?.cast : undefined;
    const id = voter();
    this.line = roomLine(page.config.root, this.code, {
      first: () => ({ type: "Join", voter: id }),
      receive: (reply) => this.receive(reply),
      lost: () => {
        Object.assign(this, { trouble: this.show ? "Reconnecting…" : this.trouble, counted: false });
        this.display();
      },
    });
    this.attach(page);
  }

  /** @param {Page} page */
  attach(page) {
    // A lesson that the student chose is exploring.
    if (this.page !== page && this.applied.link !== "going") this.following = false;
    Object.assign(this, { page, applied: { link: "", poll: "" } });
    page.room = this;
    setPageKey("room", this.code);
    byId("room-follow").onclick = () => {
      Object.assign(this, { following: !this.following, applied: { link: "", poll: "" } });
      if (!this.following && page.predict.isOpen) page.predict.leave();
      this.follow();
    };
    this.follow();
  }

  changed() {}

  beat() {
    return false;
  }

  /** @param {RoomReply} reply */
  receive(reply) {
    this.trouble = reply.type === "Refusal" ? REFUSALS[reply.reason] : "";
    if (reply.type === "Cast") this.counted = String(reply.vote) === String(this.cast?.vote);
    if (reply.type === "Show") {
      this.show = reply;
      if (this.cast?.poll !== reply.poll?.id) this.cast = undefined;
      if (this.cast && !this.counted) this.line.send(this.cast);
    }
    if (reply.type === "Refusal" && reply.reason === "ended") {
      this.line.close();
      Object.assign(this, { show: undefined, following: false });
      this.page.room = undefined;
      setPageKey("room", "");
    }
    this.follow();
  }

  follow() {
    const { page, show, applied } = this;
    this.display();
    if (!show || !this.following || page.signal.aborted) return;
    const [slug, query = ""] = show.link.split("?");
    if (!page.config.lessons.includes(slug)) return;
    const stop = (/** @type {URLSearchParams} */ keys) => [keys.get("lecture"), keys.get("entry")].join();
    const keys = new URLSearchParams(query);
    if (slug !== page.config.slug || stop(keys) !== stop(pageKeys)) {
      const { next, previous } = page.config.place ?? {};
      const ahead = [next, previous].find(
        (link) => link?.startsWith(`${slug}?`) && stop(new URLSearchParams(link)) === stop(keys),
      );
      if (applied.link !== "going")
        go(ahead ?? `${slug}?${query}`, true).finally(() => Object.assign(applied, { link: "" }));
      applied.link = "going";
      return this.display();
    }
    const { poll } = show;
    const pollNow = `${poll?.id} ${poll?.stage}`;
    if (applied.poll !== pollNow) this.showPoll(poll);
    if (applied.link !== show.link) this.showState(query.replace(/&(lecture|entry|hide)=.*/, ""), keys);
    this.applied = { link: show.link, poll: pollNow };
    this.display();
  }

  /** A step needs no server. @param {string} query @param {URLSearchParams} keys */
  showState(query, keys) {
    const { player, connection, scene } = this.page;
    const same = withValues(query, { step: 0 }) === withValues(scene.query, { step: 0 });
    if (!same || connection.awaits("query"))
      connection.send({ kind: "query", request: { type: "Load", query }, moves: true });
    else if (player.exists) player.go(Number(keys.get("step")));
  }

  /** @param {Poll | null} poll */
  showPoll(poll) {
    const { predict, tasks } = this.page;
    if (poll?.kind === "number" && poll.stage === "revealed") tasks.reveal();
    if (poll?.kind !== "choice") return predict.isOpen && predict.dismiss();
    if (!predict.begin(poll.question) || poll.stage !== "revealed") return;
    predict.mark(predict.options[this.cast?.vote[0] ?? -1]);
    predict.explain();
  }

  /** Says whether a vote of this kind is being held, open or not. @param {Poll["kind"]} kind @param {number[]} vote */
  vote(kind, vote) {
    const poll = this.show?.poll;
    if (!this.following || poll?.kind !== kind || poll.stage === "revealed") return false;
    if (poll.stage === "open") {
      Object.assign(this, { cast: { type: "Cast", poll: poll.id, vote }, counted: false });
      clearTimeout(this.timer); // A drag sends only where it stops.
      const cast = /** @type {Cast} */ (this.cast);
      this.timer = setTimeout(() => this.line.send(cast), kind === "start" ? 250 : 0);
      ballot.save({ code: this.code, cast });
      this.display();
    }
    return true;
  }

  display() {
    const { following, cast } = this;
    const poll = this.show?.poll;
    if (this.page.signal.aborted) return;
    const isOn = following && poll && poll.stage !== "revealed";
    document.body.classList.add("in-room");
    document.body.classList.toggle("following", following);
    document.body.classList.toggle("unplaced", following && (!this.show || this.applied.link === "going"));
    document.body.classList.toggle("voting", Boolean(isOn && poll.kind !== "start" && poll.kind !== "goal"));
    setText(
      byId("room-following"),
      this.trouble || (following ? `Following ${this.code}` : poll?.stage === "open" ? "A vote is open" : "Exploring"),
    );
    setText(byId("room-follow"), following ? "Explore" : "Follow again");
    byId("room-follow").hidden = !this.page.room;
    const invitation = {
      choice: "Choose one.",
      number: "Send a number.",
      goal: "Meet the goal.",
      start: "Tap the map to drop your start.",
    };
    const state = this.counted ? "Counted. You can change it until the vote closes." : "Sending…";
    const words = !isOn ? "" : poll.stage === "closed" ? "The vote is closed." : cast ? state : invitation[poll.kind];
    setText(byId("room-note"), words);
    if (poll?.kind !== "choice" || !this.page.predict.asking) return;
    this.page.predict.options.forEach((option, i) => {
      option.ariaPressed = `${cast?.vote[0] === i}`;
    });
  }
}
