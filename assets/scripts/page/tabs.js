// The key idea, and Intuition, Math and Code. Only what is shown is refilled.
/** @import { Page } from "#page/lesson" */
/** @import { Readings } from "#page/slots" */
import { copy } from "#page/clipboard";
import { all, byId } from "#page/dom";
import { template } from "#page/slots";

/** A lesson may have a second script, which reads the learner's table. @param {HTMLElement} code */
function scriptVariants(code) {
  const forTable = code.querySelector("template");
  forTable?.remove();
  const variants = (forTable ? [code, forTable.content] : [code]).map((source) => {
    const element = document.createElement("span");
    element.append(...source.childNodes);
    return { element, refill: template(element) };
  });
  code.append(variants[0].element);
  /** @param {Readings} readings */
  return (readings) => {
    const { element, refill } = variants[readings.table ? variants.length - 1 : 0];
    if (!element.isConnected) code.replaceChildren(element);
    refill(readings);
  };
}

/** Return the function that shows readings in the key idea that applies. @param {Page} page */
export function wireIdeas(page) {
  const ideas = all(document, "[data-idea]").map((element) => ({ element, refill: template(element) }));
  /** @param {Readings} readings */
  return (readings) => {
    for (const { element, refill } of ideas) {
      const hidden = element.dataset.idea !== page.scene.idea;
      if (element.hidden !== hidden) element.hidden = hidden;
      if (!hidden) refill(readings);
    }
  };
}

/** Wire the tabs, and return the function that shows readings in them. */
export function wireTabs() {
  const tabs = all(document, "[role=tab]");
  const panels = all(document, "[role=tabpanel]");
  /** @type {ReturnType<typeof template>[]} */
  const refills = [];
  let open = 0;
  let latest = {};

  const [code] = all(document, "#panel-Code code");
  const showScript = scriptVariants(code);
  /** @param {Readings} readings */
  const show = (readings) => {
    latest = readings;
    refills[open] ??= panels[open].contains(code) ? showScript : template(panels[open]);
    refills[open](readings);
  };
  /** @param {number} index */
  const select = (index) => {
    open = index;
    tabs.forEach((tab, i) => {
      tab.ariaSelected = `${i === open}`;
      tab.tabIndex = i === open ? 0 : -1;
      panels[i].hidden = i !== open;
    });
    show(latest);
  };

  tabs.forEach((tab, i) => {
    tab.onclick = () => select(i);
    tab.onkeydown = (event) => {
      const next = { ArrowRight: i + 1, ArrowLeft: i - 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      select((next + tabs.length) % tabs.length);
      tabs[open].focus();
    };
  });
  const button = byId("copy-code");
  button.onclick = () => copy(code.textContent, button);
  return show;
}
