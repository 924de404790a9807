// Keeps the part of a page with the id "live" up to date. Its data-from is the address that has it anew.
// If its data-state changes, the rest of the page is out of date too.
"use strict";
{
  const EVERY = 2000; // milliseconds
  let shown = document.getElementById("live")?.innerHTML;

  async function update() {
    const live = document.getElementById("live");
    const answer = await fetch(live.dataset.from);
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
    if (!fresh || fresh.dataset.state !== live.dataset.state) {
      location.reload();
    } else if (fresh.innerHTML !== shown && getSelection().type !== "Range") {
      shown = fresh.innerHTML;
      replace(live, fresh);
    }
  }

  // replace keeps the keyboard's place: on the same link, or else on the same stop in order.
  function replace(live, fresh) {
    const stops = (part) => [...part.querySelectorAll("a, [tabindex], summary")];
    const focused = document.activeElement;
    const place = stops(live).indexOf(focused);
    live.replaceWith(fresh);
    if (place >= 0) {
      const same = stops(fresh).find((stop) => stop.href && stop.href === focused.href);
      (same ?? stops(fresh)[place])?.focus({ preventScroll: true });
    }
  }

  async function keepUpdating() {
    try {
      if (!document.hidden) await update();
      document.body.classList.remove("stale");
    } catch {
      document.body.classList.add("stale"); // the viewer has stopped, and may be started again
    }
    setTimeout(keepUpdating, EVERY);
  }

  if (shown !== undefined) setTimeout(keepUpdating, EVERY);
}
