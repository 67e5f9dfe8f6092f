// The pointer, the keyboard and the buttons.

function toggleTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  app.remember();
}

const redrawing = (change) => () => {
  app.views.filter((view) => view.folding).forEach(change);
  app.redraw();
};
const zooming = (factor) => redrawing((view) => view.zoomBy(factor));

function showOverview() {
  for (const view of app.views) view.overview();
  app.draw();
}

const BUTTONS = {
  theme: toggleTheme,
  help: () => byId("keys").showModal(),
  "close-keys": () => byId("keys").close(),
  fold: redrawing((view) => view.folding.fit(0)),
  unfold: redrawing((view) => view.folding.folded.clear()),
  overview: showOverview,
  isolate: () => app.isolate(),
  "zoom-in": zooming(1.25),
  "zoom-out": zooming(0.8),
  "save-svg": () => app.save("svg"),
  "save-png": () => app.save("png"),
  "previous-difference": () => app.stepToDifference(-1),
  difference: () => app.stepToDifference(1),
};

function fadeBy(levels) {
  fade.stepUp(levels);
  app.showFade();
}

function turnTo(index) {
  if (DATA.texts[index]) app.open(index);
}

/** The focus follows, so that the next key acts on the tree that has the difference. */
function stepByKey({ shiftKey }) {
  app.stepToDifference(shiftKey ? -1 : 1);
  app.focus();
}

function clear({ target }) {
  app.clearSearch();
  app.select(null);
  if (target.matches("select")) app.focus();
}

const KEYS = {
  1: () => app.show("tree"),
  2: () => app.show("diagram"),
  3: () => app.show("chains"),
  "/": () => searchBox.select(),
  "-": () => fadeBy(-1),
  "+": () => fadeBy(1),
  "=": () => fadeBy(1),
  "[": () => turnTo(app.index - 1),
  "]": () => turnTo(app.index + 1),
  "?": BUTTONS.help,
  c: () => byId("contents").focus(),
  d: stepByKey,
  D: stepByKey,
  o: BUTTONS.isolate,
  t: toggleTheme,
  Escape: clear,
};

/** Arrows and Enter go to the view that has the focus, or else to the tree. */
function pressInView({ key, target }) {
  const isArrow = key.startsWith("Arrow");
  if (
    target.matches("input, select") ||
    (target.matches("header button, #tools button, footer button") && !isArrow)
  )
    return false;
  if (key === "Enter" && app.view === "chains" && app.selected && app.model.trees.length) {
    app.showInTree(app.selected);
    return true;
  }
  const view = app.views.find((each) => each.pane.contains(target)) ?? app.leadingView;
  const mirrored =
    app.model.rightToLeft && { ArrowLeft: "ArrowRight", ArrowRight: "ArrowLeft" }[key];
  const folds = view.folding?.folded.size;
  const item = view.press(mirrored || key, app.selected);
  if (!item) return false;
  if (view.folding?.folded.size !== folds) app.draw();
  view.scroller.focus({ preventScroll: true });
  app.select(item);
  return true;
}

document.addEventListener("keydown", (event) => {
  // Many keyboards need Alt or AltGr for a bracket.
  const isBracket = event.altKey && "[]".includes(event.key);
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !isBracket);
  if (isShortcut || event.isComposing || byId("keys").open) return;
  if (event.target === searchBox) {
    if (event.key === "Enter") app.find(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") {
      app.clearSearch();
      app.focus();
    }
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key](event);
  } else if (pressInView(event)) {
    event.preventDefault();
  }
});

const originOf = (event) => event.target.closest(".scroller, .strip");

function foldAt(origin, item) {
  const view = app.views.find((each) => each.scroller === origin);
  if (!view?.folding || !item?.children.length) return;
  view.folding.toggle(item);
  app.redraw();
}

// Not pointerover: that also fires when a key scrolls a pane under a resting pointer.
main.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch" && !event.buttons)
    app.point(itemAt(event.target), originOf(event));
});
main.addEventListener("pointerleave", () => app.point(null));
main.addEventListener("click", (event) => {
  const [item, origin] = [itemAt(event.target), originOf(event)];
  const isToggle = Boolean(event.target.closest(".toggle"));
  if (event.detail < 2) {
    app.select(item, origin);
    app.clickedToggle = isToggle;
  }
  if (isToggle || (event.detail === 2 && !app.clickedToggle)) foldAt(origin, item);
});
main.addEventListener("focusin", (event) => {
  if (event.target.matches("button")) app.select(itemAt(event.target), originOf(event));
});
byId("details").addEventListener("click", ({ target }) => {
  if (target.matches(".in-tree")) app.showInTree(itemAt(target));
});

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
for (const tab of tabs) tab.addEventListener("click", () => app.show(tab.dataset.view));
fade.addEventListener("input", () => app.showFade());
searchBox.addEventListener("input", () => app.find(0));

// An arrow key changes a closed list at once. The list then keeps the focus, for the next press.
let isKeyDownInChooser = false;
chooser.addEventListener("keydown", ({ key }) => {
  isKeyDownInChooser = /^(Arrow|Page|Home|End)/.test(key);
});
for (const type of ["keyup", "blur"])
  chooser.addEventListener(type, () => (isKeyDownInChooser = false));
chooser.addEventListener("change", () => {
  app.open(chooser.selectedIndex);
  if (!isKeyDownInChooser) app.focus();
});

if (DATA.texts.length > 1) {
  filled(
    chooser,
    {},
    DATA.texts.map(({ id, text }) => html("option", {}, id ?? text.trim().slice(0, 40))),
  );
  [chooser.hidden, byId("name").hidden] = [false, true];
}
app.recall();
if (DATA.hits.length) showHitList(byId("hit-list"), DATA.hits, (hit) => app.openHit(hit));
addEventListener("hashchange", () => app.recall());
new ResizeObserver(() => app.draw()).observe(main);
