// Finding words in the text, and relations in the trees.

const MOST_HIGHLIGHTS = 3000;

class Search {
  constructor(model, query) {
    const wanted = new PlainText(query).plain.trim();
    this.inText = wanted ? (model.plainText ??= new PlainText(model.text)).find(wanted) : [];
    const nodes = wanted ? model.trees.flatMap((tree) => tree.nodes) : [];
    const names = [...new Set(nodes.map((node) => node.relation))].filter(
      (name) => name && new PlainText(name).plain.includes(wanted),
    );
    this.hits = [...this.inText, ...nodes.filter((node) => names.includes(node.relation))];
    this.isBlank = !wanted;
    this.place = 0;
  }

  get current() {
    return this.hits[this.place];
  }

  get summary() {
    if (this.isBlank) return "";
    return this.hits.length ? `${this.place + 1} of ${this.hits.length}` : "none";
  }

  step(by) {
    if (this.hits.length) this.place = (this.place + by + this.hits.length) % this.hits.length;
  }

  nodesIn(tree) {
    return new Set(
      this.hits.flatMap((hit) =>
        hit.tree ? (hit.tree === tree ? [hit] : []) : overlapping(tree.leaves, hit),
      ),
    );
  }

  /** Colours the hits in a view that has one text node for each of these spans. */
  highlight(spans, textNodeOf) {
    const rangeOf = ({ start, end }) => {
      const [first, last] = [spans[indexAt(spans, start)], spans[indexAt(spans, end - 1)]];
      const range = new Range();
      range.setStart(textNodeOf(first), start - first.start);
      range.setEnd(textNodeOf(last), end - last.start);
      return range;
    };
    const current = this.inText.slice(this.place, this.place + 1);
    CSS.highlights?.set(
      "found",
      new Highlight(...this.inText.slice(0, MOST_HIGHLIGHTS).map(rangeOf)),
    );
    CSS.highlights?.set("current", new Highlight(...current.map(rangeOf)));
  }
}
