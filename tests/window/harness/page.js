// Runs inside the window, in front of each script that a test sends.

// biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts.
const words = (element) => (element?.innerText ?? "").replace(/\s+/g, " ").trim();

const inFront = () => [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1) ?? document;

const within = (selector) =>
  [...inFront().querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);

const idle = () => !inFront().querySelector("[aria-busy=true]");

// An exact name wins over one that starts so, and that over one that only holds it.
const named = (elements, name) => {
  const nameOf = (element) => element.getAttribute("aria-label") ?? words(element);
  const tests = [(it) => it === name, (it) => it.startsWith(name), (it) => it.includes(name)];
  return tests.map((test) => elements.find((element) => test(nameOf(element)))).find(Boolean) ?? null;
};

const pressable = (name) =>
  named(within("button, summary, label:has(input), [role=menuitem], [role=option], [role=row]"), name);

// Watches the next click, since the page can move between finding an element and pressing it. A click that misses
// is kept from whatever it fell on, so that it is safe to try again.
const aimAt = (name) => {
  const element = idle() && pressable(name);
  if (!element) return null;
  const aim = { pressed: false, reached: false, watching: new AbortController() };
  const actsOnPress = element.matches("[aria-haspopup], [role=row]");
  const watch = (event) => {
    const hit = element.contains(event.target);
    if (event.type === "pointerdown") aim.pressed = hit;
    aim.reached ||= aim.pressed && hit && (actsOnPress || event.type === "pointerup");
    if (aim.pressed && (aim.reached || event.type !== "click")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    addEventListener(type, watch, { capture: true, signal: aim.watching.signal });
  window.aim = aim;
  return element;
};

// Nothing, if the click has loaded the page anew.
const outcomeOfAim = () => {
  window.aim?.watching.abort();
  return window.aim && (window.aim.reached ? "reached" : "missed");
};

const field = (label) => named(within("label"), label)?.control ?? named(within("input[aria-label]"), label);

const findings = async () => {
  const options = { resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run(document, options);
  // The other theme differs in nothing but its colours.
  const { dataset } = document.documentElement;
  const theme = dataset.theme;
  dataset.theme = theme === "dark" ? "light" : "dark";
  violations.push(...(await axe.run(document, { ...options, runOnly: ["color-contrast"] })).violations);
  dataset.theme = theme;
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const scrolls = (element) => ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
  const spilling = within("div, main, aside, nav").filter(
    (it) => scrolls(it) && it.scrollWidth > it.clientWidth + 1,
  );
  return [
    ...serious.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((it) => `${id}: ${it.html} ${it.failureSummary}`),
    ),
    ...spilling.map((element) => `spills sideways: ${element.cloneNode().outerHTML}`),
  ];
};

// The elements of the screen that hide some of this text.
const cutOff = (text) => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const cutting = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.data.replace(/\s/g, " ") !== text) continue;
    const range = document.createRange();
    range.selectNode(node);
    const { right } = range.getBoundingClientRect();
    for (let box = node.parentElement; box; box = box.parentElement) {
      if (getComputedStyle(box).overflowX !== "visible" && box.getBoundingClientRect().right < right - 0.5)
        cutting.push(box.cloneNode().outerHTML);
    }
  }
  return cutting;
};
