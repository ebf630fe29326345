// Runs inside the window. Each figure is from the click or key to the frame that shows its answer.

const frame = () => new Promise(requestAnimationFrame);
const all = (selector) => [...document.querySelectorAll(selector)];
const shows = (selector, text) => all(selector).some((element) => element.textContent.includes(text));
const rest = () => new Promise((resolve) => setTimeout(resolve, 400));

async function until(answered, start = performance.now()) {
  while (!answered()) await frame();
  return Math.round(performance.now() - start);
}

async function timed(act, answered) {
  await rest();
  const start = performance.now();
  act();
  await frame();
  return until(answered, start);
}

const press = (key, more) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, ...more }));
const lane = (title) => all("nav button").find((it) => it.textContent.startsWith(title));

function type(text) {
  const field = document.activeElement;
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function find(id) {
  press("k", { ctrlKey: true });
  const search = await timed(
    () => type(id),
    () => shows("[role=option]", id),
  );
  const policy = await timed(
    () => all("[role=option]")[0].click(),
    () => shows("main", "fell due") && shows("main", id),
  );
  return { search, policy };
}

async function hold(id) {
  await find(id);
  all("main button")
    .find((it) => it.textContent.startsWith("Hold collection"))
    .click();
  await rest();
  type("Asked for by the policyholder");
  const confirmed = await timed(
    () => document.activeElement.form.requestSubmit(),
    () => all("[role=dialog]").length === 0,
  );
  const shown = confirmed + (await until(() => shows("main", "On hold")));
  return [confirmed, shown];
}

/** Gives nothing once the run is over. The lane counts in thousands until it nearly is. */
async function holdDuringRun(id) {
  const times = await hold(id);
  return lane("Premiums").textContent.includes("k") ? times : null;
}

async function tour(id) {
  const list = await timed(
    () => lane("Premiums").click(),
    () => shows("[role=row]", "P0") && !shows("main", "Runs not started"),
  );
  const { search, policy } = await find(id);
  const monthEnd = await timed(
    () => lane("Month end").click(),
    () => shows("main", "Closing balance") || shows("main", "Nothing is booked yet"),
  );
  const overview = await timed(
    () => lane("Overview").click(),
    () => shows("main", "Runs not started"),
  );
  return { list, search, policy, monthEnd, overview };
}
