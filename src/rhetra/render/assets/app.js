// What is shown and selected, and keeping the views in step.

const main = document.querySelector("main");
const [fade, searchBox, chooser] = ["fade", "search", "texts"].map(byId);
const tabs = [...document.querySelectorAll("nav button")];
const ids = DATA.texts.map(({ id }) => id);

class App {
  view = "tree";
  contents = new Contents(byId("contents"), (section) => this.goTo(section));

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
    const nodes = trees.flatMap((tree) => tree.nodes);
    this.nodeDifferences = new Differences(nodes, trees[0]);
    this.linkDifferences = new Differences(model.strands.flatMap((strand) => strand.links));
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
    this.contents.fill(this.model.sections);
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
    byId("differences").hidden = !this.#differences.items.length;
    byId("difference-count").textContent = this.#differences.summary;
    this.draw();
    if (this.selected && this.selected === this.sought) this.#seek(this.selected);
    else this.select(this.selected);
    this.remember();
  }

  remember() {
    const { theme } = document.documentElement.dataset;
    writeBookmark(ids, { index: this.index, view: this.view, theme });
  }

  recall() {
    const { index, view, theme } = readBookmark(ids);
    if (theme) document.documentElement.dataset.theme = theme;
    this.view = view;
    this.open(index);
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
    this.contents.follow(item);
    const opened = this.foldings.filter(
      (folding) => item && folding.openTo(folding.tree.nodeFor(item)),
    );
    if (opened.length) this.draw();
    this.#showMarks();
    this.#reveal(item, origin);
  }

  /** Selects a hit or a difference, and unfolds it: a diagram draws no relation for a fold. */
  #seek(item) {
    this.sought = item;
    const opened = this.foldings.filter(({ folded, tree }) => folded.delete(tree.nodeFor(item)));
    if (opened.length) this.draw();
    this.select(item);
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
    if (inTree) this.#seek((hit.tree ?? trees[0]).nodeFor(hit));
    else if (hit && sentences.length) this.select(sentences[indexAt(sentences, hit.start)]);
    else if (hit) this.#reveal(hit);
    this.showHits();
  }

  goTo(section) {
    const { trees, sentences } = this.model;
    if (trees.length && this.view !== "chains") this.#seek(trees[0].nodeFor(section));
    else if (sentences.length) this.select(sentences[indexAt(sentences, section.start)]);
    else this.#reveal(section);
  }

  openHit({ text, node }) {
    if (this.view === "chains") this.view = "tree";
    if (text !== this.index) this.open(text);
    else this.show(this.view);
    this.#seek(this.model.trees[0].nodes[node]);
  }

  clearSearch() {
    searchBox.value = "";
    this.find(0);
  }

  get #differences() {
    return this.view === "chains" ? this.linkDifferences : this.nodeDifferences;
  }

  stepToDifference(way) {
    const item = this.#differences.step(way);
    byId("difference-count").textContent = this.#differences.summary;
    if (item) this.#seek(item);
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

  /** The drawing of the selected item's own tree; or else the first tree, or the only view. */
  get leadingView() {
    const tree = this.selected?.tree ?? this.selected?.node?.tree;
    const drawings = this.views.filter((view) => view.folding);
    return drawings.find((view) => view.tree === tree) ?? drawings[0] ?? this.views[0];
  }

  focus() {
    this.leadingView.scroller.focus({ preventScroll: true });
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
