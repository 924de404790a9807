// Gives a case's page the keys that lead to the next case and to the previous one.
const place = document.getElementById("place");

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.repeat) return;
  if (event.target.matches("input, select, textarea")) return;
  [...place.querySelectorAll("a")].find((link) => link.getAttribute("aria-keyshortcuts") === event.key)?.click();
}

if (place) {
  place.classList.add("has-keys");
  addEventListener("keydown", onKey);
}
