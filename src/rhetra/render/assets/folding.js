// Which subtrees of one drawing are folded, and moving through what is left by keyboard.

class Folding {
  constructor(tree) {
    this.tree = tree;
    this.top = tree.root;
    this.folded = new Set();
  }

  isOpen(node) {
    return node.children.length > 0 && !this.folded.has(node);
  }

  /** The nodes on show, parents first. */
  shown() {
    const [nodes, pending] = [[], [this.top]];
    while (pending.length) {
      const node = pending.pop();
      nodes.push(node);
      if (this.isOpen(node)) node.children.toReversed().forEach((child) => pending.push(child));
    }
    return nodes;
  }

  holds(node) {
    return this.top.first <= node.first && node.stop <= this.top.stop;
  }

  /** The node, or the folded one that hides it. */
  standIn(node) {
    let found = node;
    for (let above = node; above && this.holds(above); above = above.parent) {
      if (this.folded.has(above)) found = above;
    }
    return found;
  }

  /** Unfolds the way to a node; tells whether anything changed. */
  openTo(node) {
    let changed = !this.holds(node);
    if (changed) this.top = this.tree.root;
    for (let above = node.parent; above; above = above.parent) {
      changed = this.folded.delete(above) || changed;
    }
    return changed;
  }

  toggle(node) {
    if (node.children.length && !this.folded.delete(node)) this.folded.add(node);
  }

  /** Unfolds the largest subtrees first, while the cost of the leaves and folds stays in budget. */
  fit(budget, cost = () => 1, mayOverflow = true) {
    this.folded = new Set(this.tree.nodes.filter((node) => node.children.length));
    const size = (node) => node.stop - node.first;
    const bySize = [...this.folded].sort((a, b) => size(b) - size(a));
    let spent = cost(this.top);
    for (const node of bySize.filter((each) => this.holds(each))) {
      const more = node.children.reduce((sum, child) => sum + cost(child), -cost(node));
      // A long list that holds most of the text is opened, or there would be nothing to see.
      const isMost = node.children.length > 2 && 2 * size(node) > size(this.top);
      const fits = isMost && mayOverflow ? spent < budget : spent + more <= budget;
      if (node === this.top || (fits && !this.folded.has(node.parent))) {
        this.folded.delete(node);
        spent += more;
      }
    }
  }

  /** The node that a key leads to, which may fold or unfold it; undefined for other keys. */
  press(key, selected) {
    const shown = this.shown();
    const node = selected && this.standIn(this.tree.nodeFor(selected));
    const to = stepped(key, shown.indexOf(node), shown.length);
    if (to !== undefined) return shown[to];
    if (!["ArrowLeft", "ArrowRight", "Enter", " "].includes(key)) return undefined;
    if (!shown.includes(node)) return this.top;
    if (key === "ArrowRight" && this.isOpen(node)) return node.children[0];
    if (key === "ArrowLeft" && !this.isOpen(node)) return node === this.top ? node : node.parent;
    this.toggle(node);
    return node;
  }
}
