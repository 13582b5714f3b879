// Tapping an offered name fills it in here, which saves a trip to the server. A second tap takes a player out again.
const form = document.querySelector("form[data-keeps]");
const boxes = () => [...form.querySelectorAll("input[name^=player-]")];

function tapPlayer(name) {
  const seated = boxes().find((box) => box.value === name);
  if (!seated && boxes().every((box) => box.value)) {
    form.querySelector("[data-rows]").dispatchEvent(new Event("addrow", { cancelable: true }));
  }
  const box = seated ?? boxes().find((each) => !each.value);
  if (box) box.value = seated ? "" : name;
}

function markChosen() {
  for (const chip of form.querySelectorAll(".chips button")) {
    const inputs = chip.name === "tap_board" ? [form.elements.board] : boxes();
    chip.ariaPressed = inputs.some((input) => input.value === chip.value);
  }
}

form.addEventListener("click", (event) => {
  const chip = event.target.closest(".chips button");
  if (!chip) return;
  event.preventDefault();
  if (chip.name === "tap_board") form.elements.board.value = chip.value;
  else tapPlayer(chip.value);
  markChosen();
});
form.addEventListener("input", markChosen);
markChosen();
