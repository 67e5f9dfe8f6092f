// The viewer's diagram, folded around the nodes that are being worked on.

import { isDone } from "./draft.js";
import { drawSecondaryEdges } from "./edges.js";
import { DiagramView } from "./viewer.js";

/** @import { Draft } from "./draft.js" */
/** @import { TreeNode } from "./viewer.js" */

// In pixels: a level of the diagram, the room for an EDU's words, and the margins at the sides.
const [LEVEL, WORDS, SIDES] = [60, 150, 56];
/** The share of the width that ancestors may take, which leaves some to unfold the neighbours. */
const FOR_ANCESTORS = 0.7;
/** A picture with less than this share takes in its parent, even one that must be scrolled. */
const FEW_COLUMNS = 0.3;

export class Picture {
  /** Whether all of the tree is drawn, however large. */
  showsAll = false;
  /** @type {DiagramView | undefined} */
  #view;
  /** @type {Draft | undefined} */
  #draft;
  #zoom = 1;
  #holder;

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.#holder = holder;
  }

  get top() {
    return this.#view?.folding.top;
  }

  /**
   * The picture stays still for as long as it shows the nodes.
   * @param {Draft} draft
   * @param {TreeNode} selected
   * @param {{lit?: TreeNode, refolds?: boolean, mayMove?: boolean}} options
   */
  show(draft, selected, { lit, refolds = false, mayMove = true } = {}) {
    const isNew = draft !== this.#draft;
    const { scrollLeft = 0, scrollTop = 0 } = this.#view?.scroller ?? {};
    const isKept = isNew ? this.#replace(draft) : true;
    const view = /** @type {DiagramView} */ (this.#view);
    const shown = new Set(view.folding.shown());
    const focus = lit ? [selected, lit] : [selected];
    const isHidden = !focus.every((node) => shown.has(node)) || view.folding.folded.has(selected);
    const folds = refolds || !isKept || (isHidden && mayMove);
    if (folds) this.#fold(draft, focus);
    if (folds || isNew) this.#draw();
    if (isNew) view.scroller.scrollTo(scrollLeft, scrollTop);
    view.mark("selected", selected);
    view.mark("lit", lit ?? null);
    if (mayMove) view.reveal(lit ?? selected);
  }

  /**
   * Draw one subtree, opened as far as there is room.
   * @param {Draft} draft
   * @param {TreeNode} top
   */
  showOnly(draft, top) {
    this.#replace(draft);
    this.#fold(draft, [top], top);
    this.#draw();
    this.#view?.reveal(top);
  }

  /** @param {TreeNode} node */
  isFolded(node) {
    return this.#view?.folding.folded.has(node) ?? false;
  }

  /** @param {TreeNode} node */
  toggle(node) {
    this.#view?.folding.toggle(node);
    this.#draw();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#view?.zoomBy(factor);
    this.#zoom = this.#view?.zoom ?? 1;
  }

  /**
   * Gives whether the new draft has all the nodes that were on show, and so is folded as before.
   * @param {Draft} draft
   */
  #replace(draft) {
    const former = this.#draft?.model.text === draft.model.text ? this.#view?.folding : undefined;
    const view = new DiagramView(draft.model, draft.tree);
    view.scroller.tabIndex = -1;
    this.#holder.replaceChildren(view.scroller);
    view.zoomBy(this.#zoom);
    view.fit(); // or it would fold in its own way when it is first drawn
    [this.#view, this.#draft] = [view, draft];
    const before = former?.shown() ?? [];
    const now = before.flatMap((node) => draft.nodes.get(`${node.extent}`) ?? []);
    if (!former || now.length < before.length) return false;
    const open = new Set(now.filter((_, at) => former.isOpen(before[at])));
    view.folding.top = now[0];
    view.folding.folded = new Set(draft.inner.filter((node) => !open.has(node)));
    return true;
  }

  /**
   * Open the way to the focus, then some of its ancestors, and then what lies nearest to it.
   * @param {Draft} draft
   * @param {TreeNode[]} focus
   * @param {TreeNode} [highest]
   */
  #fold(draft, focus, highest = draft.tree.root) {
    const { folding, scroller } = /** @type {DiagramView} */ (this.#view);
    folding.folded = new Set(this.showsAll ? [] : draft.inner);
    folding.top = highest;
    if (this.showsAll) return;
    const room = (scroller.clientWidth - SIDES) / this.#zoom;
    const levels = Math.max(2, Math.floor((scroller.clientHeight / this.#zoom - WORDS) / LEVEL));
    /** @param {TreeNode} node */
    const widening = (node) =>
      node.children.reduce((sum, child) => sum + child.head.width, -node.head.width);
    /** @param {TreeNode} node */
    const open = (node) => (folding.folded.delete(node) ? widening(node) : 0);

    const starts = focus.map(({ extent }) => extent).flat();
    let top = draft.nodeOver([Math.min(...starts), Math.max(...starts)]);
    if (!top.children.length && top !== highest) top = top.parent ?? top;
    let width = top.head.width;
    for (const node of focus) {
      for (let on = node; on !== top && on.parent; on = on.parent) width += open(on);
    }
    width += open(top);
    const depth = Math.max(...focus.map((node) => node.depth)) + 1;
    while (top !== highest && top.parent && depth - top.parent.depth < levels) {
      // Parts that are not attached yet need their neighbours in sight, however many those are.
      const isCrowded = width + widening(top.parent) > room * FOR_ANCESTORS;
      if (isCrowded && top.parent.branch && width > room * FEW_COLUMNS) break;
      top = top.parent;
      width += open(top);
    }
    folding.top = top;

    /** @param {TreeNode} node */
    const distance = ({ first, stop }) =>
      Math.max(0, first - focus[0].stop + 1, focus[0].first - stop + 1);
    // A wide list is scrolled through, so only the part in the window counts.
    if (width > 2 * room) width = room / 2;
    for (;;) {
      const [nearest] = folding
        .shown()
        .filter((node) => folding.folded.has(node) && node.depth - top.depth < levels)
        .filter((node) => width + widening(node) <= room)
        .sort((one, other) => distance(one) - distance(other) || one.depth - other.depth);
      if (!nearest) return;
      width += open(nearest);
    }
  }

  #draw() {
    const view = /** @type {DiagramView} */ (this.#view);
    view.draw();
    for (const [node, group] of view.groups) {
      group.dataset.edus = node.caption;
      if (node.children.length) group.classList.add(isDone(node) ? "fixed" : "proposed");
      if (view.folding.folded.has(node)) {
        const title = group.querySelector("title");
        if (title) title.textContent = "Double-click to unfold";
      }
    }
    if (this.#draft) drawSecondaryEdges(view, this.#draft);
  }
}
