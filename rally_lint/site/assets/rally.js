// Keeps times current, takes live updates from the server, and adds copy buttons to templates.
(() => {
  const POLL_MS = 400;
  const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const relative = new Intl.RelativeTimeFormat("en");

  function fromNow(seconds) {
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
    if (unit) return relative.format(Math.trunc(seconds / size), unit);
    return seconds > 1 ? "within a minute" : "just now";
  }

  function tick() {
    const now = Date.now() / 1000;
    for (const time of document.querySelectorAll("time[data-rally=ago], time[data-rally=end]")) {
      const seconds = Date.parse(time.dateTime) / 1000 - now;
      const verb = time.dataset.rally === "end" ? (seconds > 0 ? "ends " : "ended ") : "";
      time.title ||= time.textContent;
      if (time.textContent !== verb + fromNow(seconds)) time.textContent = verb + fromNow(seconds);
    }
    for (const badge of document.querySelectorAll(".rally-good[data-until]")) {
      if (Number(badge.dataset.until) > now) continue;
      badge.classList.replace("rally-good", "rally-warn");
      badge.firstChild.textContent = "!";
      badge.lastChild.textContent = badge.dataset.expired;
    }
  }

  function replace(body, html) {
    const scrolled = [...body.querySelectorAll(".rally-scroll")].map((box) => box.scrollLeft);
    const top = scrollY;
    body.innerHTML = html;
    body.querySelectorAll(".rally-scroll").forEach((box, at) => (box.scrollLeft = scrolled[at] ?? 0));
    tick();
    scrollTo({ top, behavior: "instant" });
  }

  async function poll(body, stamp) {
    if (!body.isConnected) return;
    let trouble = null;
    try {
      const query = new URLSearchParams({ page: body.dataset.page, version: body.dataset.version });
      const response = await fetch(`${body.dataset.live}?${query}`, { signal: AbortSignal.timeout(10000) });
      const answer = await response.json();
      if (answer.html !== null) replace(body, answer.html || "<p>This page is gone.</p>");
      body.dataset.version = answer.version;
      trouble = answer.failure && `The repository cannot be read: ${answer.failure}`;
    } catch {
      trouble = "Connection lost.";
    }
    const text = trouble ? `${trouble} What you see may be out of date.` : "Live";
    if (stamp.textContent !== text) stamp.textContent = text;
    stamp.classList.toggle("rally-lost", Boolean(trouble));
    setTimeout(poll, document.hidden ? 5 * POLL_MS : POLL_MS, body, stamp);
  }

  function addCopyButton(code) {
    const button = Object.assign(document.createElement("button"), { className: "rally-copy", textContent: "Copy" });
    button.onclick = async () => {
      getSelection().selectAllChildren(code);
      // Without HTTPS there is no clipboard, and the selection has to do.
      const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
      button.textContent = copied ? "Copied" : "Selected";
      setTimeout(() => (button.textContent = "Copy"), 2000);
    };
    code.tabIndex = 0;
    code.parentElement.before(button);
  }

  document.querySelector(".rally-templates")?.parentElement.querySelectorAll("pre > code").forEach(addCopyButton);
  // Material wraps a wide table in a box that the keyboard cannot reach.
  addEventListener("load", () => document.querySelectorAll(".md-typeset__scrollwrap").forEach((box) => (box.tabIndex = 0)));
  const live = document.querySelector(".rally-body[data-live]");
  if (live) poll(live, document.querySelector(".rally-stamp"));
  tick();
  clearInterval(window.rallyClock);
  window.rallyClock = setInterval(tick, 1000);
})();
