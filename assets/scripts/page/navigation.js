// Moves between lessons without a page load, which keeps BokehJS and the line to Python.
/** @import { Page } from "#page/lesson" */
import { settleAddress } from "#page/address";
import { all } from "#page/dom";
import { notify } from "#page/notices";

/** @type {(url: string, how: "push" | "replace" | "return") => Promise<void>} */
let show = async (url) => location.assign(url);

/** Go to a lesson. With `replace`, Back skips this one. @param {string} link */
export const go = (link, replace = false) => show(new URL(link, location.href).href, replace ? "replace" : "push");

/** @typedef {(page: Document, url: string) => Promise<void>} Adapt makes a page that of its link, where no server has */

/**
 * @param {string} url @param {Page} from @param {Adapt} [adapt]
 * @returns {Promise<Document | undefined>} undefined if the server does not answer
 */
async function load(url, from, adapt) {
  const { signal } = from.connection.line.reachable;
  try {
    const reply = await fetch(url, { signal, headers: { "Mathviz-Returning": "1" } }); // even into a full room
    if (reply.status < 502) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      await adapt?.(page, url);
      return page;
    }
  } catch {}
}

/** @param {Page} page @param {() => Page} start makes the page of the document as it stands @param {Adapt} [adapt] */
export function navigateInPlace(page, start, adapt) {
  /** @type {Map<string, ReturnType<typeof load>>} */
  const ahead = new Map();
  let wanted = "";

  async function fetchAhead() {
    const { place, pageKeys } = page.config;
    const links = place ? [place.next, place.previous] : all(document, "a[rel]", HTMLAnchorElement).map((a) => a.href);
    const from = page;
    await page.settled;
    await new Promise((resolve) => setTimeout(resolve, 200));
    if (page !== from || pageKeys.embed) return;
    for (const url of links.flatMap((link) => (link ? [new URL(link, location.href).href] : []))) {
      ahead.set(url, load(url, page, adapt));
    }
  }

  show = async (url, how) => {
    if (url === wanted) return;
    wanted = url;
    const next = (await ahead.get(url)) ?? (await load(url, page, adapt));
    if (url !== wanted) return;
    wanted = "";
    if (!next && how !== "return") return notify("That page needs the server. Try again when the connection is back.");
    const config = JSON.parse(next?.getElementById("config")?.textContent ?? "{}");
    if (!next || config.version !== page.config.version) return location[how === "push" ? "assign" : "replace"](url);

    if (how !== "return") {
      settleAddress();
      history.replaceState({ scrollY }, "");
      history[how === "push" ? "pushState" : "replaceState"](null, "", url);
    }
    ahead.clear();
    page.close();
    document.title = next.title;
    document.documentElement.className = next.documentElement.className;
    document.body = next.body;
    page = start();
    scrollTo(0, history.state?.scrollY ?? 0);
    // As after a load: screen readers announce the title, and Tab starts from the top.
    document.body.tabIndex = -1;
    document.body.focus({ preventScroll: true });
    document.body.removeAttribute("tabindex");
    dispatchEvent(new Event("lessonshown"));
    fetchAhead();
  };

  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || link.target || link.hash || modified || link.origin !== location.origin) return;
    const { pathname: root } = new URL(page.config.root, location.href);
    if (!page.config.lessons.some((slug) => [root + slug, `${root}${slug}/`].includes(link.pathname))) return;
    event.preventDefault();
    go(link.href, link.href === location.href);
  });
  addEventListener("popstate", () => {
    page.close();
    show(location.href, "return");
  });
  fetchAhead();
}
