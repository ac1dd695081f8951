// Presses buttons and searches without leaving the page. Both work without this script too.
const byId = (id) => document.getElementById(id);
const CONTROLS = "main :is(button, a)";

async function load(url, options) {
  const response = await fetch(url, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Live regions keep their element, so that a screen reader tells of the change.
function take(page, ...ids) {
  for (const id of ids) byId(id).replaceChildren(...page.getElementById(id).childNodes);
  dispatchEvent(new Event("pagechange"));
}

const sayOffline = () => byId("news").replaceChildren(byId("press").dataset.offline);

async function press(body, place) {
  const page = await load("/press", { method: "POST", body });
  const folds = () => [...document.querySelectorAll("main details")];
  const opened = folds().map((fold) => fold.open), { scrollX, scrollY } = window;
  take(page, "main", "news");
  folds().forEach((fold, number) => (fold.open = opened[number] ?? fold.open));
  (document.querySelectorAll(CONTROLS)[place] ?? byId("main")).focus({ preventScroll: true });
  scrollTo(scrollX, scrollY);
}

let presses = Promise.resolve(); // One at a time, so that the last page to come is the newest.
byId("press")?.addEventListener("submit", (event) => {
  const button = event.submitter;
  event.preventDefault();
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  // The page is drawn anew after each, so a button that waits may no longer be in it.
  const body = new URLSearchParams(new FormData(event.target, button));
  const place = [...document.querySelectorAll(CONTROLS)].indexOf(button);
  presses = presses.then(() => press(body, place)).catch(sayOffline).then(() => (button.ariaBusy = null));
});

let searching;
document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-live]")) return;
  searching?.abort();
  const { signal } = (searching = new AbortController());
  const url = `${form.action}?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  setTimeout(async () => {
    try {
      const page = await load(url, { signal });
      if (!page.getElementById("results")) return location.assign(url);
      take(page, "count", "results");
      document.title = page.title;
      history.replaceState(null, "", url);
    } catch {
      if (!signal.aborted) sayOffline();
    }
  }, 120);
});

document.addEventListener("click", (event) => {
  // By the second click of a double one, another task or pair may have come under the pointer.
  if (event.detail > 1 && event.target.closest("[form=press]")) event.preventDefault();
  if (!event.target.closest("[data-close]")) return;
  event.preventDefault();
  byId("news").replaceChildren();
});

// A phone keeps the page for days, and would come back to yesterday's list.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || location.pathname !== "/") return;
  presses = presses.then(() => load(location.href)).then((page) => take(page, "main")).catch(() => {});
});

matchMedia("(width >= 56rem)").onchange = () => byId("more")?.togglePopover(false);

// `/` goes to the search. The arrows go through its hits.
document.addEventListener("keydown", (event) => {
  const { key, target } = event, box = document.querySelector("main [type=search]");
  if (event.ctrlKey || event.metaKey || event.altKey || !byId("press")) return;
  const stops = [box, ...document.querySelectorAll("#results li a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Escape") byId("news").replaceChildren();
  else if (key === "/" && !target.matches("input, textarea, select")) {
    event.preventDefault();
    if (box) box.focus();
    else location.assign("/search");
  } else if (step && stops.includes(target) && stops[1]) {
    event.preventDefault();
    stops[stops.indexOf(target) + step]?.focus();
  }
});

// A `.webm` file may hold only sound, and then needs no screen.
const fit = (video) => video.classList.toggle("sound", video.readyState > 0 && !video.videoWidth);
document.addEventListener("loadedmetadata", ({ target }) => target.matches("video") && fit(target), true);
document.querySelectorAll("video").forEach(fit);
