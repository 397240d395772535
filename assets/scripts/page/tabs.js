// Intuition, Math and Code. Only the open one is refilled.
import { copy } from "#page/clipboard";
import { template } from "#page/slots";

/** A lesson may have a second script, which reads the learner's table. */
function scriptVariants(code) {
  const forTable = code.querySelector("template");
  forTable?.remove();
  const variants = [code, forTable?.content].filter(Boolean).map((source) => {
    const element = document.createElement("span");
    element.append(...source.childNodes);
    return { element, refill: template(element) };
  });
  code.append(variants[0].element);
  return (readings) => {
    const { element, refill } = variants.at(readings.table ? -1 : 0);
    if (!element.isConnected) code.replaceChildren(element);
    refill(readings);
  };
}

/** Wire the tabs, and return the function that shows readings in them. */
export function wireTabs() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const panels = tabs.map((tab) => document.getElementById(tab.getAttribute("aria-controls")));
  const refills = [];
  let open = 0;
  let latest;

  const code = document.querySelector("#panel-Code code");
  const showScript = scriptVariants(code);
  const show = (readings) => {
    latest = readings;
    if (panels[open].contains(code)) showScript(readings);
    else (refills[open] ??= template(panels[open]))(readings);
  };
  const select = (index) => {
    open = index;
    tabs.forEach((tab, i) => {
      tab.ariaSelected = i === open;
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
  const button = document.getElementById("copy-code");
  button.onclick = () => copy(code.textContent, button);
  return show;
}
