// Takes a report's updates from the server. It changes only what differs, so the reader keeps selection, focus and place.
(() => {
  const POLL_MS = 400;
  const PATIENCE_MS = 60000;
  const body = document.querySelector(".rally-body[data-live]");
  const stamp = document.querySelector(".rally-stamp");
  // Whether the last update left something out, because the reader has selected it.
  let isHeldBack = false;
  // The children that each changed element is to have. A move takes the selection away, so all moves come last.
  let orders = [];

  const keyOf = (node) => node.dataset?.key || node.id || null;
  // A theme adds classes of its own, as to the element that has the focus.
  const sortOf = (node) => [node.nodeName, ...(node.className?.match(/rally-\S+/g) ?? [])].join(" ");
  const contentOf = (node) => node.outerHTML ?? `#${node.data}`;

  function mayChange(node) {
    const isSelected = window.rally.isSelected(node);
    isHeldBack ||= isSelected;
    return !isSelected;
  }

  // For each new node, the old one that it continues: the one with its key, else an equal one, else one of its sort.
  function partners(oldNodes, newNodes) {
    const found = new Map();
    const free = new Set(oldNodes);
    const labels = [keyOf, (node) => (keyOf(node) ? null : contentOf(node)), (node) => (keyOf(node) ? null : sortOf(node))];
    for (const labelOf of labels) {
      const candidates = new Map();
      for (const node of free) {
        const label = labelOf(node);
        if (label === null) continue;
        if (!candidates.has(label)) candidates.set(label, []);
        candidates.get(label).push(node);
      }
      for (const node of newNodes) {
        const partner = found.has(node) ? null : candidates.get(labelOf(node))?.shift();
        if (partner?.nodeName !== node.nodeName) continue;
        found.set(node, partner);
        free.delete(partner);
      }
    }
    return [found, free];
  }

  function update(old, wanted) {
    if (old.isEqualNode(wanted)) return;
    if (old.nodeType === Node.TEXT_NODE) {
      if (mayChange(old)) old.data = wanted.data;
      return;
    }
    for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of wanted.attributes) old.setAttribute(name, value);
    updateChildren(old, wanted);
  }

  function updateChildren(parent, wanted) {
    const newNodes = [...wanted.childNodes];
    const [found, gone] = partners([...parent.childNodes], newNodes);
    for (const node of gone) if (mayChange(node)) node.remove();
    for (const [node, old] of found) update(old, node);
    orders.push([parent, newNodes.map((node) => found.get(node) ?? node), gone]);
  }

  function putInOrder(parent, nodes, heldBack) {
    let next = parent.firstChild;
    for (const node of nodes) {
      while (heldBack.has(next)) next = next.nextSibling;
      if (node === next) next = next.nextSibling;
      else parent.insertBefore(node, next);
    }
  }

  // What the reader is looking at: the selection if it is in sight, else the first lines in the window.
  function landmarks() {
    const isInSight = (element) => {
      const box = element.getBoundingClientRect();
      return box.height > 0 && box.top >= 0 && box.top < innerHeight;
    };
    const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
    const lines = [...body.querySelectorAll("h2, h3, p, pre, tr, li:not(:has(p))")];
    if (body.contains(selected)) lines.unshift(selected);
    return lines.filter(isInSight).map((element) => [element, element.getBoundingClientRect().top]);
  }

  // An address may have a stray percent sign, which cannot be decoded.
  function linkedElement() {
    return [...body.querySelectorAll("[id]")].find((element) => `#${encodeURIComponent(element.id)}` === location.hash);
  }

  function apply(html) {
    const wanted = Object.assign(document.createElement("div"), { innerHTML: html || "<p>This page is gone.</p>" });
    window.rally.prepare(wanted);
    const marks = scrollY > 0 ? landmarks() : [];
    const focused = document.activeElement;
    const target = linkedElement();
    isHeldBack = false;
    orders = [];
    updateChildren(body, wanted);

    const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
    for (const order of orders) putInOrder(...order);
    if (!isCollapsed && body.contains(anchorNode) && (getSelection().anchorNode !== anchorNode || getSelection().focusNode !== focusNode)) {
      getSelection().setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    }
    if (body.contains(focused) && document.activeElement !== focused) focused.focus({ preventScroll: true });
    const [mark, top] = marks.find(([element]) => element.isConnected) ?? [];
    if (mark) scrollBy({ top: mark.getBoundingClientRect().top - top, behavior: "instant" });
    // A link may lead to something that the built page did not have yet.
    if (!target) linkedElement()?.scrollIntoView();
  }

  function showState(trouble) {
    let words = isHeldBack ? "The text that you have selected has changed. Clear the selection to see how." : "Live";
    if (trouble) words = `${trouble} What you see may be out of date.`;
    if (stamp.textContent !== words) stamp.textContent = words;
    stamp.classList.toggle("rally-lost", Boolean(trouble));
    stamp.classList.toggle("rally-held", isHeldBack && !trouble);
  }

  let latest = null;
  async function poll() {
    if (!body.isConnected) return;
    let answer = null;
    try {
      const query = new URLSearchParams({ page: body.dataset.page, version: body.dataset.version });
      const response = await fetch(`${body.dataset.live}?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
      answer = await response.json();
    } catch {
      showState("Connection lost.");
    }
    setTimeout(poll, document.hidden ? 5 * POLL_MS : POLL_MS);
    if (!answer || !body.isConnected) return;
    latest = answer.html ?? latest;
    if (answer.html !== null || isHeldBack) apply(latest);
    body.dataset.version = answer.version;
    showState(answer.failure && `The repository cannot be read: ${answer.failure}.`);
  }

  if (body) poll();
})();
