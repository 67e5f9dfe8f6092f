// The running text.
//
// Each view has `pane` and `scroller` elements, and these methods: `draw` when its size or its
// folds change, `mark` to light or select an item, `reveal` to scroll to one, `fade`, `showHits`,
// and `press`, which gives the item that a key leads to.

class TextView {
  #marks = new Marks();
  #marked = {};

  constructor(model) {
    this.model = model;
    const paragraphs = model.paragraphs.map((paragraph) => {
      let done = paragraph.start;
      const pieces = overlapping(model.pieces, paragraph).map((piece) => {
        const gap = model.text.slice(done, piece.start);
        done = piece.end;
        return [gap, this.#piece(piece)];
      });
      return html("p", { dir: direction(paragraph) }, pieces);
    });
    const attributes = {
      class: "scroller text",
      tabindex: 0,
      role: "region",
      "aria-label": "Text",
    };
    this.scroller = html("div", { ...attributes, lang: "" }, paragraphs);
    this.pane = html("section", { class: "pane" }, this.scroller);
  }

  #piece(piece) {
    const { model } = this;
    const attributes = {
      class: classes({ piece: true, disputed: piece.disputed }),
      "data-number": piece.number,
      title: piece.disputed && "Only one side starts an EDU here",
    };
    piece.element = html("span", attributes, model.words(piece));
    piece.item =
      model.trees[0]?.nodeFor(piece) ?? model.sentences[indexAt(model.sentences, piece.start)];
    return standsFor(piece.item, piece.element);
  }

  #elements(spans) {
    return spans.flatMap((span) => overlapping(this.model.pieces, span)).map((p) => p.element);
  }

  draw() {}

  mark(name, item) {
    const parts = item ? (item.sentences ?? (item.children?.length ? item.children : [item])) : [];
    if (name === "lit") this.scroller.classList.toggle("pointing", Boolean(item));
    this.#marks.set(name, this.#elements(parts));
    this.#marks.set(
      `${name}-satellite`,
      this.#elements(parts.filter((p) => p.role === "satellite")),
    );
    this.#marked[name] = item;
    this.#markSignals(this.#marked.lit ?? this.#marked.selected);
  }

  /** The words that signal a node's relation; for an EDU, the relation that it stands in. */
  #markSignals(item) {
    const joint = item?.children?.length ? item : item?.parent;
    const ranges = (joint?.signals?.tokens ?? []).flatMap(([start, end]) =>
      overlapping(this.model.pieces, { start, end }).map((piece) => {
        const within = (offset) => Math.max(0, Math.min(offset, piece.end) - piece.start);
        const range = new Range();
        range.setStart(piece.element.firstChild, within(start));
        range.setEnd(piece.element.firstChild, within(end));
        return range;
      }),
    );
    CSS.highlights?.set("signal", new Highlight(...ranges));
  }

  reveal(item) {
    const elements = this.#elements([item]);
    const [first, last] = [elements[0], elements.at(-1)].map((e) => e.getBoundingClientRect());
    const { left } = this.scroller.getBoundingClientRect();
    bringInto(this.scroller, { top: first.top, bottom: last.bottom, left, right: left });
  }

  fade(level) {
    const remote = this.model.pieces.filter((piece) => piece.item?.remoteness > level);
    this.#marks.set(
      "faded",
      remote.map((piece) => piece.element),
    );
  }

  showHits(search) {
    search.highlight(this.model.pieces, (piece) => piece.element.firstChild);
  }

  press(key, selected) {
    const items = this.model.trees[0]?.leaves ?? this.model.sentences;
    const along = { ArrowRight: "ArrowDown", ArrowLeft: "ArrowUp" }[key] ?? key;
    return items[stepped(along, selected ? indexAt(items, selected.start) : -1, items.length)];
  }
}
