// One text, from the records of viewer_data.py. Every item has a `kind`, a `start` and an `end`.

const DATA = JSON.parse(byId("data").textContent);

function unpacked([keys, ...rows]) {
  return rows.map((row) => Object.fromEntries(keys.map((key, place) => [key, row[place]])));
}

/** The index of the last of the sorted spans that starts at or before an offset. */
function indexAt(spans, offset) {
  let [low, high] = [0, spans.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (spans[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

function overlapping(spans, { start, end }) {
  return spans.slice(indexAt(spans, start), indexAt(spans, end - 1) + 1);
}

class Tree {
  constructor({ name, nodes, signals }) {
    this.name = name;
    this.nodes = unpacked(nodes);
    this.root = Object.assign(this.nodes[0], {
      parent: null,
      role: "root",
      depth: 0,
      remoteness: 0,
    });
    this.nodes.forEach((node, index) => {
      Object.assign(node, { kind: "node", tree: this, index, head: this.nodes[node.head] });
      node.signals = signals[index];
      node.children = node.children.map((child) => this.nodes[child]);
      node.children.forEach((child, place) => {
        const isSatellite = node.nuclearity[place] === "S";
        child.parent = node;
        child.role = isSatellite ? "satellite" : "nucleus";
        child.depth = node.depth + 1;
        child.remoteness = node.remoteness + isSatellite;
      });
    });
    this.leaves = this.nodes.filter((node) => !node.children.length);
  }

  /** The node that an item lies in: for a link of this side, the one that joins its sentences. */
  nodeFor(item) {
    if (item.tree === this) return item;
    if (item.node?.tree === this) return item.node;
    let node = this.leaves[indexAt(this.leaves, item.start)];
    while (node.parent && node.end < item.end) node = node.parent;
    return node;
  }
}

class TextModel {
  constructor(record) {
    Object.assign(this, record);
    this.pieces = unpacked(record.pieces);
    this.trees = record.trees.map((tree) => new Tree(tree));
    this.sentences = record.chart ? unpacked(record.chart.rows) : [];
    this.sentences.forEach((sentence, index) =>
      Object.assign(sentence, { kind: "sentence", index, links: [], chains: [] }),
    );
    this.strands = (record.chart?.strands ?? []).map((strand) => this.#strand(strand));
  }

  #strand({ name, dashed, links, chains }) {
    const strand = { name, dashed };
    const tree = this.trees.find((each) => each.name === name);
    const item = (kind, record, rows) => {
      const sentences = rows.map((row) => this.sentences[row]);
      const extent = { start: sentences[0].start, end: sentences.at(-1).end };
      return { ...record, ...extent, kind, strand, sentences, node: tree?.nodes[record.node] };
    };
    strand.chains = chains.map((chain) => item("chain", chain, chain.rows));
    strand.links = links.map((link) => ({
      ...item("link", link, [link.source, link.target]),
      chain: strand.chains[link.chain],
    }));
    for (const link of strand.links) link.sentences[0].links.push(link);
    for (const chain of strand.chains) chain.sentences.forEach((each) => each.chains.push(chain));
    return strand;
  }

  words({ start, end }) {
    return this.text.slice(start, end);
  }
}
