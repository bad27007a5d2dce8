const RANKED = 5;
const NOT_UNDERSTOOD = "not understood";

const byId = (id) => document.getElementById(id);
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));

// Strings become text nodes, so nothing that a user types is read as markup.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));

function gauge(share) {
  const meter = element("meter");
  meter.value = share;
  return element("span", meter, ` ${Math.round(100 * share)}%`);
}

const slotsOf = (result) => result.commands.flatMap((command) => command.slots);

function markedText(result) {
  const characters = [...result.text]; // offsets count code points, where strings count UTF-16 units
  const heard = slotsOf(result).filter((slot) => slot.start !== null);
  const parts = [];
  let position = 0;
  for (const slot of heard.sort((a, b) => a.start - b.start)) {
    if (slot.start < position) continue;
    const mark = element("mark", slot.text);
    mark.dataset.slot = slot.name;
    parts.push(characters.slice(position, slot.start).join(""), mark);
    position = slot.end;
  }
  return [...parts, characters.slice(position).join("")];
}

function commandCard(command) {
  const slots = command.slots.map((slot) => row(slot.name, shown(slot.value), gauge(slot.confidence)));
  const title = element("h2", element("code", command.intent), gauge(command.confidence));
  return element("article", title, element("table", ...slots));
}

function wordRow(result, index, results) {
  return row(
    result.text.slice(index ? results[index - 1].text.length : 0).trim(),
    result.commands.map((command) => command.intent).join(", ") || NOT_UNDERSTOOD,
    result.intent === null ? "" : gauge(result.confidence),
    gauge(result.complete),
    slotsOf(result).map((slot) => `${slot.name} = ${shown(slot.value)}`).join(", "),
  );
}

function show(results) {
  const result = results.at(-1);
  const cards = result.commands.map(commandCard);
  const ranked = result.ranking.slice(0, RANKED);
  byId("heard").replaceChildren(...markedText(result));
  byId("commands").replaceChildren(...(cards.length ? cards : [element("article", element("h2", NOT_UNDERSTOOD))]));
  byId("words").replaceChildren(...results.map(wordRow));
  byId("ranking").replaceChildren(...ranked.map(({ intent, confidence }) => row(intent, gauge(confidence))));
}

async function trace(text) {
  const token = byId("token").value;
  const url = token ? `trace?${new URLSearchParams({ token })}` : "trace";
  try {
    const response = await fetch(url, { method: "POST", body: JSON.stringify({ text }) });
    const body = await response.json();
    if (response.status !== 401) return response.ok ? { results: body } : { problem: body.message };
    byId("sign-in").hidden = false;
    return { problem: token ? "That token is wrong." : "This server needs its token." };
  } catch {
    return { problem: "The server does not answer. Is slu serve still running?" };
  }
}

let latest = 0;

async function refresh() {
  const turn = ++latest;
  const text = byId("sentence").value;
  const { results, problem } = text.trim() ? await trace(text) : {};
  if (turn !== latest) return; // a later keystroke has overtaken this one
  byId("problem").textContent = problem ?? "";
  byId("problem").hidden = !problem;
  byId("answer").hidden = !results;
  if (results) show(results);
}

byId("token").value = new URLSearchParams(location.search).get("token") ?? "";
history.replaceState(null, "", location.pathname);
document.addEventListener("input", refresh);
refresh();
