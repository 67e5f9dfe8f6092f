// The list of relations to choose from, with the parser's likeliest first.

/** @import { Choice } from "./picker.js" */
/** @import { Nuclearity, Relation } from "./types.js" */

/** @typedef {[Nuclearity, string, number][]} LabelProbs */

/** @type {(nuclearity: Nuclearity) => Nuclearity} */
export const swapped = (nuclearity) =>
  /** @type {const} */ ({ NS: "SN", SN: "NS", NN: "NN" })[nuclearity];

/**
 * @param {Relation[]} relations
 * @param {LabelProbs} probs
 * @param {Nuclearity | null} direction Where the satellite is, if that is known.
 * @param {(nuclearity: Nuclearity, relation: string) => void} take With Shift, the roles are swapped.
 * @returns {Choice[]}
 */
export function relationChoices(relations, probs, direction, take) {
  const known = new Map(probs.map(([nuclearity, name, prob]) => [`${nuclearity} ${name}`, prob]));
  return relations
    .map(({ name, type, gloss }) => {
      /** @param {Nuclearity} way */
      const prob = (way) => known.get(`${way} ${name}`) ?? 0;
      const likelier = prob("SN") > prob("NS") ? "SN" : "NS";
      const nuclearity = type === "multinuc" ? "NN" : (direction ?? likelier);
      return { name, gloss, nuclearity, prob: prob(nuclearity) };
    })
    .sort((one, other) => other.prob - one.prob)
    .map(({ name, gloss, nuclearity, prob }) => ({
      name,
      detail: gloss,
      aside: `${nuclearity}${prob >= 0.005 ? ` · ${Math.round(100 * prob)}%` : ""}`,
      take: (withShift) => take(withShift ? swapped(nuclearity) : nuclearity, name),
    }));
}
