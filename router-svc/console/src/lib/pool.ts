const AT_ONCE = 3;

/** Works through `items` a few at a time, which leaves the browser connections for the rest of the page. */
export async function eachInPool<Item>(items: Item[], work: (item: Item) => Promise<void>) {
  const remaining = items.values();
  const lane = async () => {
    for (const item of remaining) await work(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}
