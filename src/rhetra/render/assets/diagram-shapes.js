// The geometry of tree_figure.py, for a tree that folds as the reader clicks.

const [MARGIN, LEVEL, TIER, ARC, LEADING, FOLDED_LINES] = [14, 60, 30, 17, 15, 4];

/** Each shown node's bar (left, right, y), the point x on it, and the bottom of its subtree. */
function diagramLayout(folding, rightToLeft) {
  const places = new Map();
  const shown = folding.shown();
  let edge = MARGIN;
  for (const node of shown) {
    const above = node === folding.top ? null : places.get(node.parent);
    const place = { y: above ? above.y + above.drop : MARGIN };
    place.hasBar = !folding.isOpen(node) || (node.label !== "" && !(node.flat && above));
    place.drop = place.hasBar ? LEVEL + TIER * node.tiers : 0;
    if (!folding.isOpen(node)) {
      const lines = node.children.length
        ? [...node.head.lines.slice(0, FOLDED_LINES), "[…]"]
        : node.lines;
      const [left, right] = [edge, (edge += node.head.width)];
      const bottom = place.y + 29 + LEADING * (lines.length - 1);
      Object.assign(place, { left, right, x: (left + right) / 2, lines, bottom });
    }
    places.set(node, place);
  }
  for (const node of shown.toReversed().filter((each) => folding.isOpen(each))) {
    const below = node.children.map((child) => places.get(child));
    const [first, last] = [below[0], below.at(-1)];
    Object.assign(places.get(node), {
      left: first.left,
      right: last.right,
      x: { NS: first.x, SN: last.x, NN: (first.x + last.x) / 2 }[node.nuclearity],
      bottom: below.reduce((most, place) => Math.max(most, place.bottom), 0),
    });
  }
  const width = edge + MARGIN;
  for (const place of rightToLeft ? places.values() : []) {
    Object.assign(place, {
      left: width - place.right,
      right: width - place.left,
      x: width - place.x,
    });
  }
  return { places, width, height: places.get(folding.top).bottom + MARGIN };
}

function stroke(d, inkName = "text", width = 1, dashed = false) {
  const dashes = dashed && "4 3";
  return svg("path", {
    d,
    fill: "none",
    stroke: ink(inkName),
    "stroke-width": width,
    "stroke-dasharray": dashes,
  });
}

function lettered(x, y, text, size, inkName, style = {}) {
  return svg(
    "text",
    { x, y, "font-size": size, fill: ink(inkName), "text-anchor": "middle", ...style },
    text,
  );
}

function relationLabel(node, text, x, y) {
  return lettered(x, y, text, 11, node.ink, { "font-style": node.doubtful && "italic" });
}

/** An unseen rectangle that takes the pointer. */
function target(left, top, right, bottom) {
  return svg("rect", {
    class: "target",
    x: left,
    y: top,
    width: right - left,
    height: bottom - top,
    rx: 4,
  });
}

function nodeShapes(node, places) {
  const { left, right, x, y, lines, bottom, hasBar } = places.get(node);
  const isFolded = Boolean(lines && node.children.length);
  const captionInk = node.children.length ? "muted" : node.ink;
  const bar = hasBar && [
    target(left + 2, y - 2, right - 2, lines ? bottom + 6 : y + 17),
    stroke(`M${left + 5} ${y}L${right - 5} ${y}`, "text", isFolded ? 3 : 1.2),
    lettered(x, y + 13, node.caption, 10, captionInk, { "font-weight": isFolded && "bold" }),
  ];
  if (lines) {
    const directed = (line) => (node.head.rightToLeft ? `\u202b${line}\u202c` : line);
    return [
      bar,
      lines.map((line, row) => lettered(x, y + 29 + LEADING * row, directed(line), 12, "text")),
    ];
  }
  const below = node.children.map((child) => places.get(child));
  if (node.nuclearity === "NN") return [bar, node.label ? fanShapes(node, x, y, below) : []];
  const [nucleus, satellite] = node.nuclearity === "SN" ? below.toReversed() : below;
  return [
    bar,
    hasBar && stroke(`M${x} ${y + 17}L${x} ${nucleus.y}`),
    arcShapes(node, satellite, nucleus),
  ];
}

function fanShapes(node, x, y, members) {
  return [
    target(x - node.labelWidth / 2 - 4, y + 15, x + node.labelWidth / 2 + 4, y + 31),
    ...members.map((member) =>
      stroke(`M${x} ${y + 31}L${member.x} ${member.y}`, node.ink, 1.2, node.doubtful),
    ),
    relationLabel(node, node.label, x, y + 26),
  ];
}

function arcShapes(node, satellite, nucleus) {
  const way = Math.sign(nucleus.x - satellite.x);
  const [start, end, y] = [satellite.x, nucleus.x - way * (3 + 2 * node.tier), satellite.y];
  const [length, height] = [Math.abs(end - start), ARC + TIER * node.tier];
  const bend = way * Math.min(length / 2, node.tier ? 40 : 70);
  const bow = [
    [0, 0],
    [0.22, 0.7],
    [0.6, 1],
    [1, 1],
  ];
  const up = bow.map(([along, high]) => [start + bend * along, y - height * high]);
  const down = bow
    .toReversed()
    .map(([along, high]) => [end - bend * along, y - 1 - (height - 1) * high]);
  const head = stroke(arrowhead(down[3], [down[2][0] - bend * 0.04, down[2][1]]), node.ink, 0.5);
  head.setAttribute("fill", ink(node.ink));
  const lines = node.labelWidth + 10 <= length ? [node.label] : node.lines;
  const x = start + way * Math.min(length / 2, 400);
  const half = Math.min(length, node.labelWidth + 10) / 2;
  return [
    target(x - half, y - height - 4 - 12 * lines.length, x + half, y - height + 10),
    stroke(`M${up[0]}C${up.slice(1)}L${down[0]}C${down.slice(1)}`, node.ink, 1.2, node.doubtful),
    head,
    ...lines.map((line, row) =>
      relationLabel(node, line, x, y - height - 4 - 12 * (lines.length - 1 - row)),
    ),
  ];
}
