// The classic RST diagram. A long text opens folded, to the width of the window.

class DiagramView {
  #marks = new Marks();
  #isFitted = false;
  zoom = 1;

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

  fit() {
    const room = (this.scroller.clientWidth - 2 * MARGIN - 10) / this.zoom;
    const whole = overlapping(this.tree.leaves, this.folding.top).reduce(
      (sum, leaf) => sum + leaf.width,
      0,
    );
    // A little scrolling is better than hiding a part of a short text.
    this.folding.fit(
      whole < Math.max(1.4 * room, 1400) ? Infinity : Math.max(room, 600),
      (node) => node.head.width,
    );
    this.#isFitted = true;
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
    const place = this.places.get(this.#nodeFor(item));
    if (!place) return;
    const { left, top } = this.picture.getBoundingClientRect();
    const [x, y, half] = [left + place.x * this.zoom, top + place.y * this.zoom, 80 * this.zoom];
    bringInto(this.scroller, { left: x - half, right: x + half, top: y - 10, bottom: y + half });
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
