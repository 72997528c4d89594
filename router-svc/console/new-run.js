// The page that takes files and a question.

import { get, isRunning, PREVIEWS, post, request } from "./api.js";
import { Choices } from "./choices.js";
import { button, el, fill, form, select } from "./dom.js";
import { ColumnEditor, describeReading } from "./reading.js";

/** @typedef {{role: string, name: string, blob: object}} InputFile */

/**
 * The files of a drop, through any folders.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

/** @type {import("./dom.js").Page} */
export async function newRunPage(page, left) {
  /** @type {InputFile[]} */
  const files = [];
  /** @type {import("./api.js").Pack[]} */
  const packs = await get("packs");
  const roles = packs.flatMap((pack) => pack.files);
  const mainRoles = packs.flatMap((pack) => pack.files.slice(0, 1));
  const choices = new Choices();
  const [list, reading, columns] = [el("div"), el("div", { ariaLive: "polite" }), new ColumnEditor()];
  const question = el("input", { name: "question", required: true, placeholder: "Is our matchmaking fair?" });
  const title = el("input", { name: "title" });
  const language = select("language", [
    ["", "As the question"],
    ["en", "English"],
    ["vi", "Tiếng Việt"],
  ]);
  const fields = () =>
    roles.filter(({ name }) => files.some(({ role }) => role === name)).flatMap((role) => role.fields);
  const describe = () => ({
    query: question.value || "How are these files read?",
    title: title.value || undefined,
    language: language.value || undefined,
    files,
    map: fields().length > 0 ? columns.corrections() : {},
    inputs: choices.inputs(),
    settings: choices.settings(),
  });

  let latest = Symbol();
  const preview = async () => {
    const own = Symbol();
    latest = own;
    columns.offer(fields());
    const pack = packs.find((pack) => pack.files.some((role) => role.name === files[0]?.role));
    choices.show(pack);
    if (!pack?.inspects) return fill(reading);
    fill(reading, el("p", { className: "note" }, "Reading…"));
    const inputs = { ...choices.inputs(), inspect: true };
    let run = await post("runs?wait=20", { ...describe(), inputs, batch: PREVIEWS }).catch((error) => {
      fill(reading);
      throw error;
    });
    while (isRunning(run) && latest === own && !left.aborted) run = await get(`runs/${run.run_id}?wait=2`);
    if (isRunning(run)) return post(`runs/${run.run_id}/cancel`);
    const described = await describeReading(run, columns);
    if (latest === own) fill(reading, el("h2", {}, "How it would be read"), ...described);
  };

  const changed = () => {
    const rows = files.map((file) => {
      const role = select("role", [...new Map(roles.map(({ name }) => [name, name]))]);
      role.value = file.role;
      role.onchange = () => {
        file.role = role.value;
        return preview();
      };
      const remove = button("Remove", () => {
        files.splice(files.indexOf(file), 1);
        return changed();
      });
      return el("div", { className: "row" }, el("label", {}, file.name, role), remove);
    });
    fill(list, ...rows);
    return preview();
  };

  /** @param {File[]} chosen */
  const add = async (chosen) => {
    /** @param {import("./api.js").FileRole} role */
    const suits = ({ endings }) =>
      chosen.every((file) =>
        file.name
          .toLowerCase()
          .split(".")
          .some((part) => endings.includes(part)),
      );
    const role = mainRoles.find(suits) ?? mainRoles.find(({ endings }) => endings.length === 0);
    for (const file of chosen) {
      fill(reading, el("p", { className: "note" }, `Uploading ${file.name}…`));
      const blob = await (await request("inputs", { method: "POST", body: file })).json();
      files.push({ role: role?.name ?? "", name: file.name, blob });
      if (role?.fields.length) await columns.suggestFrom(file);
    }
    await changed();
  };

  const picker = el("input", { type: "file", multiple: true, onchange: () => add([...(picker.files ?? [])]) });
  const drop = el(
    "div",
    { className: "drop" },
    el("label", {}, "Drop a match log, or a game's text, or choose files", picker),
    list,
  );
  drop.ondragover = (event) => event.preventDefault();
  drop.ondrop = async (event) => {
    event.preventDefault();
    const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    await add(
      entries.length ? (await Promise.all(entries.map(filesIn))).flat() : [...(event.dataTransfer?.files ?? [])],
    );
  };
  columns.element.append(button("Read it again", preview));

  const run = async () => {
    location.hash = `#/run?id=${(await post("runs", describe())).run_id}`;
  };
  const details = el(
    "div",
    { className: "row" },
    el("label", {}, "Game", title),
    el("label", {}, "Report language", language),
  );
  const asking = form(
    run,
    el("label", {}, "Question or theory", question),
    details,
    choices.element,
    el("button", { className: "main" }, "Run"),
  );
  fill(page, el("h1", {}, "New run"), drop, reading, columns.element, asking);
}
