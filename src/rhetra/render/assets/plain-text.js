// A text as one would type it into a search box, with the way back to its own offsets.

/* exported PlainText */

/** A character with its marks. Korean's joined letters and half-width voicing marks are marks. */
const CLUSTER = /\s|.[\p{M}\u1160-\u11ff\uff9e\uff9f]*/gsu;
/** Accents, and Hebrew and Arabic vowel points. Other scripts' marks make another letter. */
const ACCENTS = /(?=\p{Mn})[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]/gu;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Chinese and Japanese, in which white space is only a wrapped line's or a treebank's. */
const UNSPACED = /[\u3001-\u9fff]/;
/** What Unicode's compatibility form leaves alone, by what is typed for it. */
const TYPED_AS = Object.entries({
  "'": /[‘’‚‛ʼ′´`]/g,
  '"': /[“”„‟«»″]/g,
  "-": /[‐‑‒–—―−]/g,
  // eslint-disable-next-line no-control-regex -- Python counts these as white space too.
  " ": /[\s\x1c-\x1f\x85]/g,
  ae: /æ/g,
  oe: /œ/g,
  d: /đ/g,
  l: /ł/g,
  o: /ø/g,
  // Arabic and Persian keyboards have different forms of these two letters.
  "\u064a": /[\u0649\u06cc]/g,
  "\u0643": /\u06a9/g,
});

/** @param {string} cluster */
function plainCluster(cluster) {
  // By way of capitals, "ß" becomes "ss", and Greek's two small sigmas become one.
  let plain = cluster.replace(INVISIBLE, "").toLowerCase().toUpperCase().toLowerCase();
  for (const [typed, pattern] of TYPED_AS) plain = plain.replace(pattern, typed);
  return plain.normalize("NFKD").replace(ACCENTS, "").toLowerCase().normalize("NFC");
}

/** Without case, accents, ligatures, curly quotes, invisible characters or runs of white space. */
class PlainText {
  /** @type {number[]} For each UTF-16 unit of `plain`, where its cluster starts in the text. */
  #starts = [];
  /** @type {number[]} */
  #ends = [];

  /** @param {string} text */
  constructor(text) {
    /** @type {Map<string, string>} */
    const known = new Map();
    /** @type {string[]} */
    const units = [];
    for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
      const plain = known.get(cluster) ?? plainCluster(cluster);
      known.set(cluster, plain);
      for (const unit of plain.split("")) {
        const last = units.at(-1) ?? "";
        if (unit === " " && (last === " " || UNSPACED.test(last))) continue;
        if (last === " " && UNSPACED.test(unit)) {
          for (const list of [units, this.#starts, this.#ends]) list.pop();
        }
        units.push(unit);
        this.#starts.push(index);
        this.#ends.push(index + cluster.length);
      }
    }
    this.plain = units.join("");
  }

  /**
   * The spans of the original text that read as `wanted`.
   * @param {string} wanted in plain form
   */
  find(wanted) {
    const spans = [];
    let at = wanted ? this.plain.indexOf(wanted) : -1;
    while (at >= 0) {
      spans.push({ start: this.#starts[at], end: this.#ends[at + wanted.length - 1] });
      at = this.plain.indexOf(wanted, at + wanted.length);
    }
    return spans;
  }
}
