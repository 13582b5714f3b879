// The game and event forms: rows appear as they are needed, and Enter moves on.
const rows = document.querySelector(".rows");
// web/typed.js makes the row, and cancels the event if it did.
const addRow = () => !rows.dispatchEvent(new Event("addrow", { cancelable: true }));

function toNextPlayer(input) {
  input.closest("li").nextElementSibling?.querySelector(".player input").focus();
}

rows.addEventListener("input", ({ target }) => {
  if (target.matches("li:last-child > .player input")) addRow();
});
rows.addEventListener("chosen", ({ target }) => {
  const others = [...target.closest("li").querySelectorAll(":scope > label:not(.place, .player)")];
  if (!others.some((cell) => cell.offsetParent)) toNextPlayer(target);
});
// On the window, so that it comes after a suggestion has had its chance to take the key.
window.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.defaultPrevented || event.isComposing) return;
  if (target.matches(".rows label > input:not([type=radio])")) toNextPlayer(target);
  else if (target.matches("[name=sought]")) document.querySelector(".finder [name=turn]").click();
  else if (target.matches(".entry :is([name=name], [name=board])")) rows.querySelector(".player input")?.focus();
  else return;
  event.preventDefault();
});
document.querySelector("[name=more]")?.addEventListener("click", (event) => {
  if (addRow()) event.preventDefault();
});

// The browser cannot point to a fault that is folded away.
document.addEventListener("invalid", ({ target }) => {
  target.closest("details")?.setAttribute("open", "");
  document.querySelector(`.switches [value="${target.parentElement.className}"]:not(:checked)`)?.click();
}, true);

document.querySelector(".finder[autofocus]")?.scrollIntoView();
document.querySelector(".entry :is([aria-invalid=true], .question.open input)")?.focus();
