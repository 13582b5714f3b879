// A form marked data-keeps is remembered in its tab until it is saved, so that Back, a reload or signing in loses nothing.
const PREFIX = "typed:";
const form = document.querySelector("form[data-keeps]");
const rows = document.querySelector("[data-rows]");

function cookie(name) {
  return document.cookie.split("; ").find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
}

// An empty row like the last. Only its numbers differ: in names, in labels and as its place.
function addRow() {
  const last = rows.lastElementChild?.querySelector("[name^=player-]");
  const index = last && Number(last.name.match(/\d+/)) + 1;
  if (!index || index >= Number(rows.dataset.rows)) return false;
  const row = rows.lastElementChild.cloneNode(true);
  row.querySelectorAll(".errorlist, .error, .question, .suggestions").forEach((remark) => remark.remove());
  row.querySelectorAll("b").forEach((number) => (number.textContent = ` ${index + 1}`));
  for (const input of row.querySelectorAll("input, select")) {
    input.name = input.name.replace(/\d+$/, index);
    input.ariaLabel &&= input.ariaLabel.replace(/\d+/, index + 1);
    input.removeAttribute("aria-invalid");
    if (input.type === "checkbox") input.checked = false;
    else input.value = input.name.startsWith("place") ? index + 1 : "";
  }
  rows.append(row);
  return true;
}

function typed() {
  const data = new FormData(form);
  data.delete("csrfmiddlewaretoken");
  return new URLSearchParams([...data].filter(([, value]) => !(value instanceof File))).toString();
}

// The hidden inputs come back too, so the server still knows which version of a result was being edited.
function restore(kept) {
  const values = new Map();
  for (const [name, value] of kept) values.set(name, [...(values.get(name) ?? []), value]);
  while (rows && values.has(`player-${rows.children.length}`) && addRow());
  for (const input of form.querySelectorAll("[name]:is(input, select, textarea):not([name=csrfmiddlewaretoken], [type=file])")) {
    const sent = values.get(input.name) ?? [];
    if (input.type === "checkbox" || input.type === "radio") input.checked = sent.includes(input.value);
    else if (input.value !== (sent[0] ?? "")) {
      input.value = sent[0] ?? "";
      input.closest("details")?.setAttribute("open", "");
    }
  }
  form.querySelector("[data-restored]").hidden = false;
}

// A long list was kept with other rows on show than this page has, and only the server can draw those.
function redraw(values) {
  const copy = Object.assign(document.createElement("form"), { method: "post", action: form.action });
  for (const [name, value] of [...values, ["turn", values.get("page") ?? 1], ["restored", "yes"]]) {
    copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  copy.append(form.elements.csrfmiddlewaretoken.cloneNode());
  document.body.appendChild(copy).submit();
}

function keepTyped() {
  const key = `${PREFIX}${form.dataset.keeps}:${new URL(form.action).pathname}`;
  const isFresh = !("sent" in form.dataset);
  const untouched = isFresh && typed();
  let isDropped = false;
  const keep = () => {
    const now = typed();
    if (isDropped || now === untouched || isSaved(now)) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, now);
  };
  const stored = isFresh && sessionStorage.getItem(key);
  const kept = stored && new URLSearchParams(stored);
  if (kept && (kept.has("every_row") || form.elements.every_row)) {
    sessionStorage.removeItem(key); // Or a refusal would come back at every visit.
    return redraw(kept);
  }
  if (kept) restore(kept);
  // Coming back to the answer to a POST would otherwise ask to send it again.
  if (!isFresh) history.replaceState(null, "", form.action);
  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", keep);
  form.addEventListener("click", ({ target }) => (isDropped ||= "drops" in target.dataset));
}

function isSaved(kept) {
  return new URLSearchParams(kept).get("token") === cookie("saved_form");
}

rows?.addEventListener("addrow", (event) => addRow() && event.preventDefault());
// Signing in, perhaps in another tab, makes a new CSRF token.
document.addEventListener("submit", ({ target }) => {
  const token = target.querySelector("[name=csrfmiddlewaretoken]");
  if (token) token.value = cookie("csrftoken") ?? token.value;
});
for (const [key, kept] of Object.entries(sessionStorage)) {
  if (key.startsWith(PREFIX) && isSaved(kept)) sessionStorage.removeItem(key);
}
if (form) keepTyped();
