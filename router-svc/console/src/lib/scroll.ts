// Puts each entry of the history back where it was scrolled to, once its content has come.

const LONGEST_WAIT_MS = 3000;
const positions = new Map<number, number>();
let entry = 0;
let isRestoring = false;

function restore(own: number, top: number, deadline: number) {
  if (own !== entry) return;
  scrollTo(0, top);
  isRestoring &&= Math.abs(scrollY - top) > 1 && performance.now() < deadline;
  if (isRestoring) requestAnimationFrame(() => restore(own, top, deadline));
}

function enter() {
  if (typeof history.state !== "number") history.replaceState(Math.random(), "");
  const own: number = history.state;
  const top = positions.get(own) ?? 0;
  entry = own;
  isRestoring = true;
  requestAnimationFrame(() => restore(own, top, performance.now() + LONGEST_WAIT_MS));
}

export function keepScrollPositions() {
  history.scrollRestoration = "manual";
  const remember = () => isRestoring || history.state !== entry || positions.set(entry, scrollY);
  addEventListener("scroll", remember, { passive: true });
  addEventListener("click", remember, { capture: true });
  addEventListener("hashchange", enter);
  for (const byUser of ["wheel", "touchstart", "keydown"]) {
    addEventListener(
      byUser,
      () => {
        isRestoring = false;
      },
      { passive: true },
    );
  }
  enter();
}
