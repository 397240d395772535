// Brings each lesson's page into the live room that this tab is in. The rooms' scripts load only when used.
/** @import { Page } from "#page/lesson" */
import { pageKeys } from "#page/address";
import { byId } from "#page/dom";

/** @param {Page} page @param {Page} [before] the page whose place it takes */
export async function attendRoom(page, before) {
  byId("open-room").onclick = async () => (await import("#page/projector")).openRoom(page);
  if (before?.room) return before.room.attach(page);
  const code = pageKeys.get("room");
  if (code) return void new (await import("#page/phone")).Phone(page, code);
  try {
    if (!sessionStorage["mathviz.hosting"]) return;
  } catch {
    return;
  }
  const { hosting, Projector } = await import("#page/projector");
  const state = hosting.load();
  if (state) new Projector(page, state);
}
