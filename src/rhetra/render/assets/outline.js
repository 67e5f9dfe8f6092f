// The tree as an outline, a row a node. Only the rows in sight exist, so no size slows it.

const ROW = 24;
const INDENT = 18;
const EDGE = 14;

function relationChip(node) {
  const attributes = { class: classes({ relation: true, doubtful: node.doubtful }), dir: "ltr" };
  return html("span", { ...attributes, style: inked(node.ink) }, node.label || "unconnected");
}

class OutlineView {
  #marked = {};
  #level = Infinity;
  #hits = new Set();
  #rows = new Map();

  constructor(model, tree) {
    Object.assign(this, { model, tree, folding: new Folding(tree) });
    this.guides = svg("svg", { "aria-hidden": true });
    this.sheet = html("div", {}, this.guides);
    const label = `${tree.name ?? "RST"} tree`;
    const attributes = {
      class: "scroller outline",
      tabindex: 0,
      role: "tree",
      "aria-label": label,
    };
    this.scroller = html("div", { ...attributes, dir: direction(model) }, this.sheet);
    this.pane = html(
      "section",
      { class: "pane" },
      tree.name && html("h2", {}, tree.name),
      this.scroller,
    );
    this.scroller.addEventListener("scroll", () => this.#paint());
  }

  draw() {
    this.shown = this.folding.shown();
    this.places = new Map(this.shown.map((node, place) => [node, place]));
    this.sheet.style.height = `${ROW * this.shown.length}px`;
    this.#paint();
  }

  #paint() {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW) - 2);
    const nodes = this.shown.slice(first, first + Math.ceil(this.scroller.clientHeight / ROW) + 4);
    const indent = this.#indentation(nodes);
    for (const [node, row] of this.#rows) {
      if (!nodes.includes(node)) {
        row.remove();
        this.#rows.delete(node);
      }
    }
    let previous = this.guides;
    for (const node of nodes) {
      if (!this.#rows.has(node)) {
        this.#rows.set(node, this.#row(node));
        previous.after(this.#rows.get(node));
      }
      previous = this.#rows.get(node);
      this.#dress(previous, node, indent(node));
    }
    this.#drawGuides(nodes, indent, first);
    this.scroller.setAttribute(
      "aria-activedescendant",
      this.#rows.get(this.#marked.selected)?.id ?? "",
    );
  }

  /** In a deep tree the rows slide outwards, and then close up, to leave room for the words. */
  #indentation(nodes) {
    const depths = nodes.map((node) => node.depth);
    const [least, most] = [Math.min(...depths), Math.max(...depths)];
    const room = 0.42 * this.scroller.clientWidth;
    const hidden = Math.max(0, Math.min(least - 1, most - Math.floor(room / INDENT)));
    const step = Math.min(INDENT, room / Math.max(1, most - hidden));
    return (node) => EDGE + (node.depth - hidden) * step;
  }

  #row(node) {
    const isInner = node.children.length > 0;
    const caption = html("small", { dir: "ltr", style: !isInner && inked(node.ink) }, node.caption);
    const words = this.model.words(node.head).slice(0, 400);
    const row = html(
      "div",
      {
        role: "treeitem",
        id: `${this.tree.name ?? "node"}-${node.index}`,
        "aria-level": node.depth + 1,
      },
      html("span", { class: "dot", role: "img", "aria-label": node.role }),
      isInner && relationChip(node),
      caption,
      node.confidence !== null && html("small", { dir: "ltr" }, `· ${percent(node.confidence)}`),
      node.signals && html("span", { class: "cue", lang: "" }, node.signals.cue),
      isInner && html("span", { class: "toggle", title: "Fold or unfold", "aria-hidden": true }),
      html("span", { class: "words", dir: direction(node.head), lang: "" }, words),
    );
    return standsFor(node, row);
  }

  #dress(row, node, indent) {
    const { lit, selected } = this.#marked;
    // As in the text, the parts of an open node are tinted by their roles.
    const around = lit ?? selected;
    const parts = around ? (this.folding.isOpen(around) ? around.children : [around]) : [];
    const part = parts.find(({ first, stop }) => first <= node.first && node.stop <= stop);
    row.className = classes({
      row: true,
      [node.role]: true,
      lit: node === lit,
      selected: node === selected,
      [`in-${part?.role}`]: part,
      faded: node.remoteness > this.#level,
      found: this.#hits.has(node),
    });
    row.style.top = `${ROW * this.places.get(node)}px`;
    row.style.paddingInlineStart = `${indent}px`;
    row.ariaSelected = node === selected;
    if (node.children.length) row.ariaExpanded = this.folding.isOpen(node);
    row.lastChild.hidden = this.folding.isOpen(node);
  }

  /** A heavy line leads to each nucleus, and a light one to each satellite. */
  #drawGuides(nodes, indent, first) {
    const branches = new Set(nodes);
    for (let above = nodes[0]; above?.parent && indent(above) > 0; above = above.parent) {
      branches.add(above.parent.children.at(-1));
    }
    for (const node of nodes) if (this.folding.isOpen(node)) branches.add(node.children.at(-1));
    const width = this.sheet.clientWidth;
    const x = (offset) => (this.model.rightToLeft ? width - offset : offset);
    const y = (node) =>
      ROW * Math.max(first - 1, Math.min(first + nodes.length, this.places.get(node)));
    const paths = { satellite: "", nucleus: "" };
    for (const node of branches) {
      if (!node.parent) continue;
      const from = indent(node.parent) + 4.5;
      paths[node.role] +=
        `M${x(from)} ${y(node.parent) + 17}V${y(node) + 12}H${x(Math.max(from, indent(node)))}`;
    }
    this.guides.replaceChildren(
      ...Object.entries(paths).map(([role, d]) => svg("path", { class: role, d })),
    );
  }

  #nodeFor(item) {
    return item && this.folding.standIn(this.tree.nodeFor(item));
  }

  mark(name, item) {
    this.#marked[name] = this.#nodeFor(item);
    this.#paint();
  }

  reveal(item) {
    const { top, left } = this.sheet.getBoundingClientRect();
    const y = top + ROW * this.places.get(this.#nodeFor(item));
    bringInto(this.scroller, { top: y, bottom: y + ROW, left, right: left });
    this.#paint();
  }

  fade(level) {
    this.#level = level;
    this.#paint();
  }

  showHits(search) {
    this.#hits = search.nodesIn(this.tree);
    this.#paint();
  }

  press(key, selected) {
    return this.folding.press(key, selected);
  }
}
