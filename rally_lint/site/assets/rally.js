// Shows times in the reader's zone, filters the overview by agent, and copies commands and templates.
(() => {
  const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const relative = new Intl.RelativeTimeFormat("en");
  const local = new Intl.DateTimeFormat(undefined, {
    year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });

  function fromNow(seconds) {
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
    if (unit) return relative.format(Math.trunc(seconds / size), unit);
    return seconds > 1 ? "within a minute" : "just now";
  }

  function isSelected(node) {
    const selection = getSelection();
    return selection.rangeCount > 0 && !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(node);
  }

  function showTimes(root) {
    const now = Date.now() / 1000;
    // A time that has its title is in the reader's zone already, and an exact one never changes again.
    for (const time of root.querySelectorAll("time[data-rally]:not([data-rally=exact][title])")) {
      const when = new Date(time.dateTime);
      const seconds = when / 1000 - now;
      time.title ||= local.format(when);
      const words = {
        exact: time.title,
        ago: fromNow(seconds),
        since: `${time.title} (${fromNow(seconds)})`,
        end: `${seconds > 0 ? "ends" : "ended"} ${fromNow(seconds)}`,
      }[time.dataset.rally];
      if (time.textContent !== words && !isSelected(time)) time.textContent = words;
    }
    for (const badge of root.querySelectorAll(".rally-good[data-until]")) {
      if (Number(badge.dataset.until) > now) continue;
      badge.classList.replace("rally-good", "rally-warn");
      badge.firstChild.textContent = "!";
      badge.lastChild.textContent = badge.dataset.expired;
    }
  }

  // The address may name an agent in any spelling: `Claude Code` and `claude_code` are one.
  function showChosenAgent(root) {
    const filter = root.querySelector(".rally-filter");
    if (!filter) return;
    const name = new URLSearchParams(location.search).get("agent") ?? "";
    const key = name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    const buttons = [...filter.children];
    const chosen = buttons.find((button) => button.dataset.agent === key);
    for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
    const list = root.querySelector(".rally-waiting .rally-items");
    for (const item of list.children) {
      item.hidden = key !== "" && !item.dataset.for.split(" ").includes(chosen ? key : "*");
    }
    list.hidden = [...list.children].every((item) => item.hidden);
    const note = root.querySelector(".rally-none-left");
    note.hidden = Boolean(chosen) && !list.hidden;
    note.textContent = chosen
      ? `Nothing in this list waits on ${chosen.firstChild.textContent.trim()}.`
      : `No item names ${name}, so this shows only what waits on everyone.`;
    filter.hidden = false;
  }

  function announce(words) {
    const announcer = document.querySelector(".rally-announcer");
    if (announcer) announcer.textContent = words;
  }

  function chooseAgent(key) {
    const address = new URL(location);
    if (key) address.searchParams.set("agent", key);
    else address.searchParams.delete("agent");
    history.replaceState(history.state, "", address);
    showChosenAgent(document);
    announce(`${document.querySelectorAll(".rally-waiting .rally-item:not([hidden])").length} shown`);
  }

  async function copy(button) {
    const code = button.closest(".rally-command")?.querySelector("code") ?? button.nextElementSibling.querySelector("code");
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    // Without HTTPS there is no clipboard, and a selection has to do.
    if (!copied) getSelection().selectAllChildren(code);
    button.textContent = copied ? "Copied" : "Selected";
    announce(button.textContent);
    setTimeout(() => (button.textContent = "Copy"), 2000);
  }

  function addCopyButton(code) {
    code.tabIndex = 0;
    code.parentElement.before(Object.assign(document.createElement("button"), { className: "rally-copy", textContent: "Copy" }));
  }

  function prepare(root) {
    showTimes(root);
    showChosenAgent(root);
  }

  // With a theme's instant loading, this script runs again in the same window for each page.
  if (!window.rally) {
    window.rally = { prepare, isSelected };
    setInterval(() => showTimes(document), 1000);
    addEventListener("click", ({ target }) => {
      const button = target.closest?.(".rally-copy, .rally-filter button");
      if (button?.matches(".rally-copy")) copy(button);
      else if (button) chooseAgent(button.dataset.agent);
    });
  }
  document.querySelector(".rally-templates")?.parentElement.querySelectorAll("pre > code").forEach(addCopyButton);
  // Material wraps a wide table in a box that the keyboard cannot reach.
  addEventListener("load", () => document.querySelectorAll(".md-typeset__scrollwrap").forEach((box) => (box.tabIndex = 0)));
  prepare(document);
})();
