// Mends what Material leaves out for the keyboard and for screen readers.
document.querySelector(".md-search[role=dialog]")?.setAttribute("aria-label", "Search");

// The menu, the search and the colours are switched by labels, which no key reaches.
for (const [selector, name] of [["[for=__drawer]", "Menu"], ["[for=__search]", "Search"], ["[for^=__palette]", null]]) {
  for (const label of document.querySelectorAll(`.md-header__button${selector}`)) {
    label.tabIndex = 0;
    if (name) label.title = name;
    label.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      // Material would click a label a second time.
      event.stopPropagation();
      event.preventDefault();
      label.click();
      if (!name) document.querySelector(`.md-header__button${selector}:not([hidden])`).focus();
    });
  }
}

// A wide table or block of code scrolls sideways in a box of its own.
addEventListener("load", () => {
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap, .md-typeset pre > code")) box.tabIndex = 0;
});
