// Saving what is on show as SVG or PNG, in the light inks.

const MOST_SIDE = 16000;
const MOST_PIXELS = 60e6;

/** The diagrams as they are folded and faded now, one under another. */
function diagramsAsSvg(views) {
  const sheet = svg("svg", {
    "font-family": DATA.fontFamily,
    direction: "ltr",
    "stroke-linejoin": "round",
  });
  let [width, height] = [0, 0];
  const caption = (text, size, inkName, style) => {
    sheet.append(
      lettered(MARGIN, height + MARGIN + 4, text, size, inkName, {
        ...style,
        "text-anchor": "start",
      }),
    );
    [width, height] = [
      Math.max(width, 0.55 * size * text.length + 2 * MARGIN),
      height + MARGIN + 12,
    ];
  };
  for (const { tree, picture, groups } of views) {
    if (tree.name) caption(tree.name, 13, "text", { "font-weight": "bold" });
    const shapes = [...groups.values()].flatMap((group) => {
      const opacity = group.classList.contains("faded") && getComputedStyle(group).opacity;
      return [...group.querySelectorAll("path, text")].map((shape) =>
        filled(shape.cloneNode(true), { opacity }, []),
      );
    });
    sheet.append(svg("g", { transform: `translate(0 ${height})` }, shapes));
    [width, height] = [
      Math.max(width, picture.viewBox.baseVal.width),
      height + picture.viewBox.baseVal.height,
    ];
  }
  if (views.length > 1) caption(DATA.treeKey, 11, "muted");
  sheet.prepend(svg("rect", { width, height, fill: ink("paper") }));
  for (const shape of sheet.querySelectorAll("[fill], [stroke]")) {
    for (const name of ["fill", "stroke"]) {
      const found = /^var\(--(\w+)\)$/.exec(shape.getAttribute(name));
      if (found) shape.setAttribute(name, DATA.inks[found[1]]);
    }
  }
  filled(sheet, { width, height, viewBox: `0 0 ${width} ${height}` }, []);
  return new XMLSerializer().serializeToString(sheet);
}

function download(blob, name) {
  const address = URL.createObjectURL(blob);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

/** A PNG at three times the size, or null where a canvas cannot hold it legibly. */
async function asPng(source) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(
    3,
    MOST_SIDE / Math.max(width, height),
    Math.sqrt(MOST_PIXELS / (width * height)),
  );
  if (scale < 1) return null;
  const canvas = html("canvas", {
    width: Math.floor(width * scale),
    height: Math.floor(height * scale),
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
