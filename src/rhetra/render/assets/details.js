// The two lines under the views: what the pointer is on, or what is selected, or else the key.

const line = (...parts) =>
  html(
    "div",
    {},
    parts.map((p) => (typeof p === "string" ? p && html("span", {}, p) : p)),
  );
const quiet = (text) => text && html("span", { class: "muted" }, text);
const unitsOf = (node) => (node.children.length ? `EDUs ${node.caption}` : `EDU ${node.stop}`);
const numbersOf = (node) => (node.children.length ? node.caption : String(node.stop));
const confidenceOf = (item) =>
  item.confidence !== null && quiet(`confidence ${percent(item.confidence)}`);
const sideOf = ({ name }) => name && html("b", {}, name);

function signalChip([words, kind]) {
  return html("span", {}, html("bdi", { class: "signal", lang: "" }, words), " ", quiet(kind));
}

function inTreeButton(item) {
  return item.node && standsFor(item, html("button", { class: "in-tree" }, "Show in the tree"));
}

function keyLines(model, view) {
  if (view === "chains") {
    const sides =
      model.strands.length > 1 && "Solid arcs: gold. Dashed arcs: predicted. × on one side only.";
    const bridge = model.trees.length
      ? " Point at one for the RST relation that joins its sentences."
      : "";
    return [
      line(sides || "Each colour is a topic chain."),
      line(quiet(`An arc leads to the sentence that carries the topic on.${bridge}`)),
    ];
  }
  if (!model.trees.length) return [];
  const dot = (role) => html("span", {}, html("span", { class: `dot ${role}` }), ` ${role}`);
  const doubts = model.trees.some((tree) => tree.nodes.some((node) => node.doubtful));
  const isDiagram = view === "diagram";
  return [
    line(
      ...(isDiagram
        ? ["An arrow leads from a satellite to its nucleus."]
        : [dot("nucleus"), dot("satellite")]),
      doubts && relationChip({ doubtful: true, label: "doubtful?", ink: "muted" }),
      model.trees.length > 1 && DATA.treeKey,
    ),
    line(
      quiet(
        isDiagram
          ? "A heavy bar is a folded subtree: click it to unfold. Double-click a node to fold it."
          : "Point at the text or at the tree. Press ? for the keys.",
      ),
    ),
  ];
}

function nodeLines(model, node) {
  const { parent, children } = node;
  const joint = children.length ? node : parent;
  const satellite = children.find((child) => child.role === "satellite");
  const nucleus = (satellite ? node : parent)?.children.find((child) => child.role === "nucleus");
  let place = [];
  if (satellite) place = [`${numbersOf(satellite)} is the satellite of ${numbersOf(nucleus)}`];
  else if (children.length) place = [`${unitsOf(node)}, ${children.length} nuclei`];
  else if (node.role === "satellite")
    place = [`${unitsOf(node)} is the satellite of ${numbersOf(nucleus)}`];
  else place = [parent ? `${unitsOf(node)} is a nucleus of ${parent.caption}` : unitsOf(node)];
  return [
    line(
      sideOf(node.tree),
      joint && relationChip(joint),
      ...place,
      joint && confidenceOf(joint),
      differenceOf(model, node),
    ),
    line(...(joint?.signals?.named ?? []).map(signalChip), quiet(model.glosses[joint?.relation])),
  ];
}

function differenceOf(model, node) {
  const other = model.trees.find((tree) => tree !== node.tree);
  if (node.verdict === "span")
    return `${other.name} lacks this ${node.children.length ? "span" : "EDU"}.`;
  if (node.verdict !== "label") return null;
  const theirs = other.nodeFor(node);
  return `${other.name} has ${theirs.relation} (${theirs.nuclearity}), not ${node.relation} (${node.nuclearity}).`;
}

function linkLines(model, link) {
  const [from, to] = link.sentences.map((sentence) => sentence.number ?? "(part)");
  const about = line(
    sideOf(link.strand),
    `Link from sentence ${from} to ${to}`,
    keywordsOf(link.chain),
    confidenceOf(link),
    link.differs && "The other side lacks it.",
  );
  if (!link.node) return [about];
  const joined = link.distance
    ? ["Joined by", relationChip(link.node), `at distance ${link.distance}`]
    : [`Both lie in ${unitsOf(link.node)}`];
  return [about, line(...joined, inTreeButton(link), quiet(model.glosses[link.node.relation]))];
}

function chainLines(model, chain) {
  const numbers = chain.sentences.map((sentence) => sentence.number ?? "(part)").join(", ");
  const about = line(sideOf(chain.strand), keywordsOf(chain), `Chain of sentences ${numbers}`);
  if (!chain.node) return [about];
  const share = `It has ${chain.sentences.length} of the subtree’s ${counted(chain.subtreeSentences, "sentence")}.`;
  return [
    about,
    line(
      `Smallest subtree: ${unitsOf(chain.node)}`,
      chain.node.label && relationChip(chain.node),
      inTreeButton(chain),
      quiet(share),
    ),
  ];
}

function sentenceLines(model, sentence) {
  if (sentence.links.length) return linkLines(model, sentence.links[0]);
  if (sentence.chains.length) return chainLines(model, sentence.chains[0]);
  return [line(`Sentence ${sentence.number ?? "(part)"} is in no chain.`)];
}

function detailLines(model, view, item) {
  const describe = { node: nodeLines, link: linkLines, chain: chainLines, sentence: sentenceLines };
  return item ? describe[item.kind](model, item) : keyLines(model, view);
}
