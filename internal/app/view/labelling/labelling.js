// Gives the labelling page its keys. Each presses the control that has it as its data-key.
const page = document.getElementById("labelling");

// Nobody reads a reply this fast, so an answer that comes sooner is the second half of a double press.
const TOO_SOON = 250; // milliseconds

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const control = [...page.querySelectorAll("[data-key]")].find((c) => c.dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("textarea")) {
    control.focus();
  } else if (!event.repeat) {
    control.click();
  }
}

// A second answer from the same page would cancel the way to the next, and be refused.
function onSubmit(event) {
  if (page.classList.contains("ready")) {
    page.classList.remove("ready");
    beReadyAfter(10 * TOO_SOON); // the page stays if the sending is stopped
  } else {
    event.preventDefault();
  }
}

function beReadyAfter(delay) {
  setTimeout(() => page.classList.add("ready"), delay);
}

if (page) {
  page.classList.add("has-keys");
  addEventListener("keydown", onKey);
  addEventListener("submit", onSubmit);
  beReadyAfter(TOO_SOON);
}
