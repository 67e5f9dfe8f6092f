// The classic RST diagram. A long text opens folded, to the width of the window.

/** Under this scale, an overview folds a long list rather than shrink its words. */
const LEAST_LEGIBLE_SCALE = 0.6;

class DiagramView {
  #marks = new Marks();
  #isFitted = false;
  #zoom = 1;
  /** Under 1 where folding alone cannot bring the overview into the window. */
  #shrink = 1;

  constructor(model, tree) {
    Object.assign(this, { model, tree, folding: new Folding(tree) });
    const label = `${tree.name ?? "RST"} diagram`;
    // Two short diagrams lie one above the other; deep ones need the full height, side by side.
    const short = tree.leaves.length <= 12;
    const attributes = {
      class: classes({ "scroller diagram": true, short }),
      tabindex: 0,
      role: "application",
    };
    this.scroller = html("div", { ...attributes, "aria-label": label, dir: direction(model) });
    this.pane = html(
      "section",
      { class: "pane" },
      tree.name && html("h2", {}, tree.name),
      this.scroller,
    );
  }

  get zoom() {
    return this.#zoom * this.#shrink;
  }

  zoomBy(factor) {
    this.#zoom = Math.min(3, Math.max(0.1, this.zoom * factor));
    this.#shrink = 1;
  }

  /** The width that columns may fill, less the pane's padding and a scroll bar that may come. */
  get #room() {
    return (this.scroller.offsetWidth - 26) / this.#zoom - 2 * MARGIN;
  }

  fit() {
    const whole = overlapping(this.tree.leaves, this.folding.top).reduce(
      (sum, leaf) => sum + leaf.width,
      0,
    );
    // A little scrolling is better than hiding a part of a short text.
    this.#foldTo(whole < Math.max(1.4 * this.#room, 1400) ? Infinity : this.#room);
    this.#shrink = 1;
    this.#isFitted = true;
  }

  /** Unlike `fit`, it leaves nothing to scroll to sideways. */
  overview() {
    const scale = () => (this.#room + 2 * MARGIN) / diagramLayout(this.folding).width;
    this.#foldTo(this.#room);
    if (scale() < LEAST_LEGIBLE_SCALE) this.#foldTo(this.#room, false);
    this.#shrink = Math.min(1, scale());
    this.scroller.scrollTo(0, 0);
  }

  #foldTo(width, mayOverflow) {
    this.folding.fit(width, (node) => node.head.width, mayOverflow);
  }

  draw() {
    if (!this.#isFitted) this.fit();
    const { places, width, height } = diagramLayout(this.folding, this.model.rightToLeft);
    this.places = places;
    this.groups = new Map([...places.keys()].map((node) => [node, this.#group(node)]));
    this.glows = { selected: svg("rect", { rx: 6 }), lit: svg("rect", { rx: 6 }) };
    const size = {
      width: width * this.zoom,
      height: height * this.zoom,
      viewBox: `0 0 ${width} ${height}`,
    };
    const style = { "font-family": DATA.fontFamily, direction: "ltr", "stroke-linejoin": "round" };
    this.picture = svg("svg", { ...size, ...style }, Object.values(this.glows), [
      ...this.groups.values(),
    ]);
    this.scroller.replaceChildren(this.picture);
  }

  #group(node) {
    const isFolded = this.folding.folded.has(node);
    const tip = isFolded ? "Click to unfold" : this.model.glosses[node.relation];
    const group = svg(
      "g",
      { class: isFolded && "toggle" },
      tip && svg("title", {}, tip),
      nodeShapes(node, this.places),
    );
    return standsFor(node, group);
  }

  #nodeFor(item) {
    const node = item && this.tree.nodeFor(item);
    return node && this.folding.holds(node) ? this.folding.standIn(node) : null;
  }

  mark(name, item) {
    const node = this.#nodeFor(item);
    const { left, right, y, bottom } = this.places.get(node) ?? {
      left: 0,
      right: 0,
      y: 0,
      bottom: -13,
    };
    const box = { x: left, y: y - 5, width: right - left, height: bottom - y + 13 };
    filled(this.glows[name], { ...box, class: `glow ${name} ${node?.role ?? ""}` }, []);
  }

  reveal(item) {
    const node = this.#nodeFor(item);
    const place = this.places.get(node);
    if (!place) return;
    const { left, top } = this.picture.getBoundingClientRect();
    const [x, y, half] = [left + place.x * this.zoom, top + place.y * this.zoom, 80 * this.zoom];
    bringInto(this.scroller, { left: x - half, right: x + half, top: y - 10, bottom: y + half });
    // The name on a long arc lies far from its node, and matters more.
    const name = this.folding.isOpen(node) && this.groups.get(node).querySelector("text:last-child");
    if (name) bringInto(this.scroller, name.getBoundingClientRect());
  }

  fade(level) {
    const remote = [...this.groups].filter(([node]) => node.remoteness > level);
    this.#marks.set(
      "faded",
      remote.map(([, group]) => group),
    );
  }

  showHits(search) {
    const nodes = [...search.nodesIn(this.tree)].map((node) => this.#nodeFor(node));
    this.#marks.set(
      "found",
      nodes.filter(Boolean).map((node) => this.groups.get(node)),
    );
  }

  press(key, selected) {
    return this.folding.press(key, selected);
  }
}
