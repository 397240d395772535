// Intuition, Math and Code. Only the open one is refilled.
import { copy } from "clipboard";
import { template } from "slots";

/** Wire the tabs, and return the function that shows readings in them. */
export function wireTabs() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const panels = tabs.map((tab) => document.getElementById(tab.getAttribute("aria-controls")));
  const refills = [];
  let open = 0;
  let latest;

  const show = (readings) => (refills[open] ??= template(panels[open]))((latest = readings));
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
  button.onclick = () => copy(document.querySelector("#panel-Code code").textContent, button);
  return show;
}
