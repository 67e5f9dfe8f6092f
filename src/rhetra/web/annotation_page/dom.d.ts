// The types of dom.js, for the scripts that are checked.

export function byId(id: string): HTMLElement;
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag];
export function setText(target: Element, text: string): void;
export function counted(count: number, noun: string): string;
export function within(value: number, low: number, high: number): number;
