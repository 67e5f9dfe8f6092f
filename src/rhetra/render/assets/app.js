// What is shown and selected, and keeping the views in step.

const main = document.querySelector("main");
const [fade, searchBox, chooser] = ["fade", "search", "texts"].map(byId);
const tabs = [...document.querySelectorAll("nav button")];

class App {
  view = "tree";

  open(index) {
    const model = (this.model = new TextModel(DATA.texts[index]));
    const { trees, sentences } = model;
    const makers = {
      tree: () => [new TextView(model), ...trees.map((tree) => new OutlineView(model, tree))],
      diagram: trees.length && (() => trees.map((tree) => new DiagramView(model, tree))),
      chains: sentences.length && (() => [new ChainsView(model)]),
    };
    Object.assign(this, { index, makers, made: {}, selected: null, pointed: null });
    this.search = new Search(model, searchBox.value);
    fade.max = (trees[0]?.leaves ?? []).reduce((most, leaf) => Math.max(most, leaf.remoteness), 0);
    fade.value = fade.max;
    this.#describe();
    const wanted = makers[this.view] && trees.length ? this.view : "tree";
    this.show(sentences.length && !trees.length ? "chains" : wanted);
  }

  #describe() {
    const { id, trees, sentences, strands, scores } = this.model;
    const sizes = [
      trees.length && counted(trees[0].leaves.length, "EDU"),
      strands.length && counted(sentences.filter((sentence) => sentence.number).length, "sentence"),
      strands.length && counted(strands[0].chains.length, "chain"),
    ];
    const f1 = Object.entries(scores).map(([name, score]) => `${name} ${score.toFixed(1)}`);
    byId("name").textContent = id ?? "Text";
    byId("sizes").textContent = sizes.filter(Boolean).join(" · ");
    byId("scores").textContent = f1.length ? `F1: ${f1.join(" · ")}` : "";
    chooser.selectedIndex = this.index;
    tabs[0].textContent = trees.length ? "Text and tree" : "Text";
    for (const tab of tabs) tab.hidden = !this.makers[tab.dataset.view];
  }

  show(view) {
    if (!this.makers[view]) return;
    this.view = view;
    this.views = this.made[view] ??= this.makers[view]();
    this.pointed = null;
    main.replaceChildren(...this.views.map((each) => each.pane));
    if (!this.model.pieces.length)
      main.replaceChildren(html("p", { class: "notice" }, "The text is blank."));
    for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === view;
    for (const tool of document.querySelectorAll("[data-for]")) {
      tool.hidden =
        !tool.dataset.for.includes(view) || (view === "tree" && !this.model.trees.length);
    }
    byId("difference").hidden = !this.#differences().length;
    this.draw();
    this.select(this.selected);
  }

  draw() {
    for (const view of this.views) view.draw();
    this.showFade();
    this.showHits();
    this.#showMarks();
  }

  showFade() {
    const level = fade.value === fade.max ? Infinity : Number(fade.value);
    const leaves = this.model.trees[0]?.leaves ?? [];
    const kept = leaves.filter((leaf) => leaf.remoteness <= level).length;
    byId("kept").textContent =
      level === Infinity ? "" : `${kept} of ${counted(leaves.length, "EDU")}`;
    for (const view of this.views) view.fade(level);
  }

  showHits() {
    byId("hits").textContent = this.search.summary;
    for (const view of this.views) view.showHits(this.search);
  }

  #showMarks() {
    for (const view of this.views) {
      view.mark("lit", this.pointed);
      view.mark("selected", this.selected);
    }
    // A button must outlive the press on it, so the same details are never built twice.
    const subject = [this.model, this.view, this.pointed ?? this.selected];
    if (subject.some((part, place) => part !== this.subject?.[place])) {
      byId("details").replaceChildren(...detailLines(...subject));
    }
    this.subject = subject;
    const isPart = this.foldings.some(({ top }) => top.parent);
    byId("isolate").textContent = isPart ? "Whole tree" : "Only this subtree";
    byId("isolate").disabled = !isPart && !this.selected;
  }

  get foldings() {
    return this.views.map((view) => view.folding).filter(Boolean);
  }

  /** `origin` is the scrolling element under the pointer, which must stay where it is. */
  #reveal(item, origin) {
    for (const view of item ? this.views : []) {
      if (view.scroller !== origin || view.strip) view.reveal(item, origin);
    }
  }

  point(item, origin) {
    if (item === this.pointed) return;
    this.pointed = item;
    this.#showMarks();
    this.#reveal(item, origin);
  }

  select(item, origin) {
    [this.selected, this.pointed] = [item, null];
    const opened = this.foldings.filter(
      (folding) => item && folding.openTo(folding.tree.nodeFor(item)),
    );
    if (opened.length) this.draw();
    this.#showMarks();
    this.#reveal(item, origin);
  }

  /** After a change that moves everything. */
  redraw() {
    this.draw();
    this.#reveal(this.selected);
  }

  find(step) {
    if (step) this.search.step(step);
    else this.search = new Search(this.model, searchBox.value);
    const hit = this.search.current;
    const { trees, sentences } = this.model;
    const inTree = hit && (hit.tree || this.view !== "chains") && trees.length;
    if (inTree) this.select((hit.tree ?? trees[0]).nodeFor(hit));
    else if (hit && sentences.length) this.select(sentences[indexAt(sentences, hit.start)]);
    else if (hit) this.#reveal(hit);
    this.showHits();
  }

  #differences() {
    const { strands, trees } = this.model;
    const items =
      this.view === "chains" ? strands.flatMap((s) => s.links) : trees.flatMap((t) => t.nodes);
    // Both trees have a node whose label differs; once is enough.
    const differs = (item) =>
      item.differs ||
      item.verdict === "span" ||
      (item.verdict === "label" && item.tree === trees[0]);
    return items.filter(differs).sort((a, b) => a.start - b.start || b.end - a.end);
  }

  nextDifference() {
    const items = this.#differences();
    if (items.length) this.select(items[(items.indexOf(this.selected) + 1) % items.length]);
  }

  isolate() {
    if (this.view !== "diagram") return;
    const isPart = this.foldings.some(({ top }) => top.parent);
    for (const view of this.views) {
      const node = isPart || !this.selected ? view.tree.root : view.tree.nodeFor(this.selected);
      view.folding.top = node.children.length ? node : (node.parent ?? node);
      view.fit();
    }
    this.redraw();
  }

  showInTree(item) {
    this.selected = item.kind === "sentence" ? (item.links[0] ?? item.chains[0] ?? item) : item;
    this.show("tree");
    this.focus();
  }

  focus() {
    (this.views[1] ?? this.views[0]).scroller.focus({ preventScroll: true });
  }

  async save(format) {
    const source = this.view === "chains" ? this.model.chart.svg : diagramsAsSvg(this.views);
    const blob =
      format === "svg" ? new Blob([source], { type: "image/svg+xml" }) : await asPng(source);
    if (blob) download(blob, `${this.model.id ?? "text"}-${this.view}.${format}`);
    else
      byId("details").replaceChildren(
        line("This is too large for a PNG; fold it, or save it as SVG."),
      );
  }
}

const app = new App();
