// Keeps the chat current from the server's stream, and presses its buttons.
const [log, away, toast] = ["log", "away", "toast"].map((id) => document.getElementById(id));
const page = document.scrollingElement;
const toEnd = () => page.scrollTo(0, page.scrollHeight);
let source, isAtEnd = true;

function apply({ order, html }) {
  if (!order.includes("working")) document.getElementById("working")?.remove();
  let next = null;
  for (const id of order.toReversed()) {
    let item = document.getElementById(id);
    if (html[id]) {
      const template = document.createElement("template");
      template.innerHTML = html[id];
      const fresh = template.content.firstElementChild;
      // One that has not changed stays, so that a recording plays on and the focus is kept.
      if (!item) log.insertBefore((item = fresh), next);
      else if (!item.isEqualNode(fresh)) item.replaceWith((item = fresh));
    }
    next = item;
  }
}

// A page that is out of sight does not listen, so that the server can end.
function listen() {
  source?.close();
  if (document.hidden) return;
  source = new EventSource("/chat/stream");
  source.onmessage = ({ data }) => {
    away.hidden = true;
    apply(JSON.parse(data));
  };
  source.onerror = () => {
    away.hidden = false;
    source.close();
    setTimeout(comeBack, 2000);
  };
}

async function comeBack() {
  const status = await fetch("/chat", { method: "HEAD" }).then((answer) => answer.status, () => 0);
  if (status === 200 && log.dataset.mode === "live") listen();
  else if ([200, 401].includes(status) && !document.querySelector(".recording")) location.reload();
  else setTimeout(comeBack, 2000);
}

log.addEventListener("click", async ({ target }) => {
  const button = target.closest("button[data-command]");
  if (!button || button.ariaBusy) return;
  const message = button.closest("[data-message]")?.dataset.message ?? "";
  const body = new URLSearchParams({ command: button.dataset.command, message });
  button.ariaBusy = "true";
  try {
    const answer = await fetch("/chat/press", { method: "POST", body, headers: { accept: "application/json" } });
    const result = await answer.json();
    toast.textContent = result.toast ?? result.error;
  } catch {
    away.hidden = false;
  }
  button.ariaBusy = null;
});

let fading;
new MutationObserver(() => {
  clearTimeout(fading);
  if (toast.textContent) fading = setTimeout(() => (toast.textContent = ""), 6000);
}).observe(toast, { childList: true });

// The chat opens at its first unread message, if that would be out of sight at the end.
const isNearEnd = () => page.scrollHeight - page.scrollTop - page.clientHeight < 60;
const firstUnread = document.getElementById("new");
firstUnread?.scrollIntoView();
if (firstUnread) isAtEnd = isNearEnd();

let lastTop = 0;
addEventListener("scroll", () => {
  if (isNearEnd() || page.scrollTop < lastTop) isAtEnd = isNearEnd();
  lastTop = page.scrollTop;
});
new ResizeObserver(() => isAtEnd && toEnd()).observe(log.parentElement);
addEventListener("submit", toEnd);

if (log.dataset.mode === "live") {
  listen();
  document.addEventListener("visibilitychange", listen);
} else if (log.dataset.mode === "offline") {
  setTimeout(comeBack, 2000);
}
