// Topic chains: arcs over a strip of the whole text, and again beside its sentences.

const BEAD = 10;

function keywordsOf(chain) {
  const attributes = {
    class: classes({ keywords: true, dashed: chain.strand.dashed }),
    dir: "auto",
  };
  const keywords = chain.keywords.join(", ");
  return html(
    "span",
    { ...attributes, style: inked(chain.ink) },
    chain.title ?? (keywords || "(no keywords)"),
    chain.title && [" ", html("small", { class: "muted" }, keywords)],
  );
}

class ChainsView {
  #marks = new Marks();
  #tabStops = [];
  /** The link that the arrows last went along. */
  #followed = null;

  constructor(model) {
    this.model = model;
    this.reaches = model.strands.map(({ links }) =>
      links.reduce((most, l) => Math.max(most, l.reach), 0),
    );
    this.rows = model.sentences.map((sentence) => this.#row(sentence));
    this.rail = svg("svg", { "aria-hidden": true, direction: "ltr" });
    this.sheet = html("div", {}, this.rows, this.rail);
    this.strip = html("div", { class: "strip", "aria-hidden": true, tabindex: -1 });
    const attributes = { class: "scroller chains", tabindex: 0, role: "application" };
    this.scroller = html("div", { ...attributes, "aria-label": "Topic chains" }, this.sheet);
    this.pane = html(
      "section",
      { class: "pane", dir: direction(model) },
      this.strip,
      this.scroller,
    );
  }

  #row(sentence) {
    const button = (item, ...content) => standsFor(item, html("button", { tabindex: -1 }, content));
    const opened = sentence.chains.filter((chain) => chain.sentences[0] === sentence);
    const bridges = sentence.links.map((link) => {
      const to = `${link.strand.name ?? ""} → ${link.sentences[1].number ?? ""} `;
      return button(
        link,
        html(
          "span",
          { class: "muted", dir: "ltr" },
          to,
          link.distance > 0 && relationChip(link.node),
          link.node && ` distance ${link.distance}`,
        ),
      );
    });
    const notes = html(
      "aside",
      {},
      opened.map((chain) => button(chain, keywordsOf(chain))),
      bridges,
    );
    const words = html("p", { dir: direction(sentence), lang: "" }, this.model.words(sentence));
    return standsFor(sentence, html("div", { class: "sentence" }, words, notes));
  }

  draw() {
    this.drawn = new Map(
      this.model.sentences.map((sentence) => [sentence, [this.rows[sentence.index]]]),
    );
    const squeeze = Math.min(1, this.scroller.clientWidth / 700);
    const [before, after = 0] = this.reaches.map((reach) => reach * squeeze);
    const centre = 8 + before + BEAD;
    this.sheet.style.paddingInlineStart = `${centre + BEAD + after + 4}px`;
    const width = this.sheet.clientWidth;
    const middles = this.rows.map((row) => row.offsetTop + 17);
    const beside = (along, across) => [
      this.model.rightToLeft ? width - centre - across : centre + across,
      along,
    ];
    this.rail.replaceChildren(svg("g", {}, this.#shapes(middles, beside, squeeze)));

    const count = this.rows.length;
    const step = Math.max(2 * BEAD + 4, Math.min(84, (this.strip.clientWidth - 24) / count));
    const [length, level] = [step * count + 16, 8 + this.reaches[0] + BEAD];
    const over = (along, across) => [
      this.model.rightToLeft ? length - along : along,
      level + across,
    ];
    const places = this.rows.map((_, index) => 8 + step * (index + 0.5));
    const size = {
      width: length,
      height: level + BEAD + (this.reaches[1] ?? 0) + 8,
      direction: "ltr",
    };
    this.strip.replaceChildren(svg("svg", size, this.#shapes(places, over, 1)));
  }

  /** `at` turns a distance along the line of sentences, and one across it, into a point. */
  #shapes(places, at, squeeze) {
    const arcs = this.model.strands.flatMap((strand, side) =>
      strand.links.map((link) => [link, this.#arc(link, places, at, side ? 1 : -1, squeeze)]),
    );
    const beads = this.model.sentences.map((s) => [s, this.#bead(s, at(places[s.index], 0))]);
    return [...arcs, ...beads].map(([item, shape]) => {
      this.drawn.set(item, [...(this.drawn.get(item) ?? []), shape]);
      return standsFor(item, shape);
    });
  }

  #arc(link, places, at, way, squeeze) {
    const [from, to, reach] = [places[link.source], places[link.target], link.reach * squeeze];
    const [near, far, slack] = [way * BEAD, way * (BEAD + 1.2 * reach), 0.12 * (to - from)];
    const d = `M${at(from + 3, near)}C${at(from + slack, far)} ${at(to - slack, far)} ${at(to - 3, near)}`;
    const [x, y] = at((from + to) / 2, way * (BEAD + 0.9 * reach));
    return svg(
      "g",
      { class: classes({ arc: true, dashed: link.strand.dashed }), style: inked(link.chain.ink) },
      svg("path", { class: "target", d }),
      svg("path", { class: "line", d }),
      svg("path", { class: "head", d: arrowhead(at(to - 3, near), at(to - slack - 6, far)) }),
      link.differs && svg("text", { x, y: y + 4.5 }, "×"),
    );
  }

  #bead({ number, chains }, [x, y]) {
    const chain = chains.find((each) => each.strand === this.model.strands[0]);
    const size = number > 99 && `font-size: ${25 / String(number).length}px`;
    return svg(
      "g",
      { class: classes({ bead: true, alone: !chain }), style: inked(chain?.ink ?? "muted") },
      svg("circle", { cx: x, cy: y, r: number ? BEAD : 4 }),
      svg("text", { x, y, dy: "0.35em", style: size }, number),
    );
  }

  #sentencesOf(item) {
    return item.sentences ?? overlapping(this.model.sentences, item);
  }

  mark(name, item) {
    const links =
      item?.kind === "chain" ? item.strand.links.filter((link) => link.chain === item) : [item];
    const items = item ? [...this.#sentencesOf(item), ...links, ...(item.links ?? [])] : [];
    this.#marks.set(
      name,
      items.flatMap((each) => this.drawn.get(each) ?? []),
    );
    if (name === "selected") this.#offerToTab(item);
  }

  /** Tab goes through one sentence's keywords and links, and not through the whole text's. */
  #offerToTab(item) {
    const { sentences } = this.model;
    const sentence = item ? this.#sentencesOf(item)[0] : sentences.find((s) => s.links.length);
    for (const button of this.#tabStops) button.tabIndex = -1;
    this.#tabStops = this.rows[sentence?.index]?.querySelectorAll("button") ?? [];
    for (const button of this.#tabStops) button.tabIndex = 0;
  }

  reveal(item, origin) {
    const [row, , bead] = this.drawn.get(this.#sentencesOf(item)[0]);
    if (origin !== this.scroller) bringInto(this.scroller, row.getBoundingClientRect());
    if (origin !== this.strip) bringInto(this.strip, bead.getBoundingClientRect());
  }

  fade() {}

  showHits(search) {
    search.highlight(
      this.model.sentences,
      (sentence) => this.rows[sentence.index].firstChild.firstChild,
    );
  }

  press(key, selected) {
    const { sentences } = this.model;
    const here = selected && this.#sentencesOf(selected)[0];
    if (key === "ArrowRight") return this.#follow(here, selected, 0)?.sentences[1];
    if (key === "ArrowLeft") return this.#follow(here, selected, 1)?.sentences[0];
    const next = sentences[stepped(key, here?.index ?? -1, sentences.length)];
    if (next) this.#followed = null;
    return next;
  }

  /** A link with this `end` here. It keeps to one side, gold at first, while that side has one. */
  #follow(here, selected, end) {
    const { strands } = this.model;
    const links = strands.flatMap((s) => s.links).filter((link) => link.sentences[end] === here);
    const last = selected?.strand ? selected : this.#followed;
    const strand = last?.strand ?? strands[0];
    const link =
      links.find((each) => each === last) ??
      links.findLast((each) => each.strand === strand) ??
      links.at(-1);
    this.#followed = link ?? last;
    return link;
  }
}
