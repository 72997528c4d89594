// Builds elements. Text only ever becomes text nodes.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {(page: HTMLElement, left: AbortSignal, parameters: URLSearchParams) => Promise<void>} Page */

const REFRESH_MS = 2000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's content. Whatever had the keyboard keeps it, if it is still there.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.outerHTML;
  const shown = children.filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  const twin = focused && [...element.querySelectorAll("a, button")].find((other) => other.outerHTML === focused);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * @param {string[]} head
 * @param {Child[][]} rows
 * @param {string} whenEmpty
 */
export function table(head, rows, whenEmpty) {
  if (rows.length === 0) return el("p", { className: "note" }, whenEmpty);
  const heading = el("thead", {}, el("tr", {}, ...head.map((name) => el("th", { scope: "col" }, name))));
  const body = el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))));
  return el("div", { className: "scroll" }, el("table", {}, heading, body));
}

/**
 * @param {string} name
 * @param {[string, string][]} options Each a value and its label.
 */
export function select(name, options) {
  return el("select", { name }, ...options.map(([value, label]) => el("option", { value }, label)));
}

/**
 * @param {string} label
 * @param {() => Promise<unknown>} action
 */
export function button(label, action) {
  return el("button", { type: "button", onclick: action }, label);
}

/**
 * @param {() => Promise<unknown>} action
 * @param {...Child} children
 */
export function form(action, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return el("form", { onsubmit }, ...children);
}

/** @param {?number} milliseconds */
export function time(milliseconds) {
  return milliseconds ? new Date(milliseconds).toLocaleString() : "never";
}

/** @param {string} text */
export function showProblem(text) {
  const problem = document.getElementById("problem");
  if (problem && problem.textContent !== text) problem.textContent = text;
}

/**
 * Refreshes now, and then until the page is left. A later failure is shown, and ends nothing.
 * @param {AbortSignal} left
 * @param {() => Promise<unknown>} refresh
 * @param {number} [pause]
 */
export async function keepFresh(left, refresh, pause = REFRESH_MS) {
  await refresh();
  let hasFailed = false;
  const again = async () => {
    if (left.aborted) return;
    try {
      await refresh();
      if (hasFailed) showProblem("");
      hasFailed = false;
    } catch (error) {
      hasFailed = true;
      reportError(error);
    }
    setTimeout(again, pause);
  };
  setTimeout(again, pause);
}
