// Text from a reader or from the model is only ever set as textContent or as a value.
const $ = (id) => document.getElementById(id);
const [source, target, text, translation] = ["source", "target", "text", "translation"].map($);
const PAUSE_MS = 250;
const LIMIT = Number($("count").dataset.limit);

let known = new Map(); // The lines of the last translation, so that an edit costs only its own line.
let pending = new AbortController();
let timer;

const direction = () => ({ source: source.value, target: target.value });
const optionOf = (menu, code) => [...menu.options].find((option) => option.value === code);
const targetsOf = (code) => optionOf(source, code).dataset.targets.split(" ").filter(Boolean);
const isCurrent = () => translation.ariaBusy !== "true";

async function post(path, body, signal) {
  const sent = body instanceof FormData
    ? { body }
    : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { method: "POST", signal, ...sent }).catch(() => {
    throw new Error("The server cannot be reached. Check your connection, and try again.");
  });
  if (!response.ok) {
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `The server answered with the error ${response.status}.`);
  }
  return response;
}

// Typing

function show(translated, problem = "") {
  translation.textContent = translated;
  translation.ariaBusy = "false";
  $("problem").textContent = problem;
  $("actions").hidden = !translated.trim();
  $("copy").textContent = "Copy";
}

async function translate() {
  const { signal } = pending;
  const lines = text.value.split("\n");
  const q = [...new Set(lines)].filter((line) => line.trim() && !known.has(line));
  try {
    const answer = q.length ? await (await post("translate", { q, ...direction() }, signal)).json() : {};
    if (signal.aborted) return;
    q.forEach((line, at) => known.set(line, answer.translatedText[at]));
    known = new Map(lines.map((line) => [line, known.get(line) ?? ""]));
    show(lines.map((line) => known.get(line)).join("\n").trimEnd());
  } catch (error) {
    if (!signal.aborted) show("", error.message);
  }
}

function textChanged(pause = 0) {
  clearTimeout(timer);
  pending.abort();
  pending = new AbortController();
  const length = [...text.value].length;
  const limit = LIMIT.toLocaleString("en");
  $("count").textContent = `${length.toLocaleString("en")} / ${limit}`;
  $("count").classList.toggle("problem", length > LIMIT);
  $("clear").hidden = !length;
  $("thanks").textContent = "";
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight}px`;
  if (length > LIMIT) return show("", `The limit is ${limit} characters. Shorten the text, or send it as a file.`);
  translation.ariaBusy = "true";
  timer = setTimeout(translate, pause);
}

text.addEventListener("input", () => textChanged(PAUSE_MS));
$("clear").addEventListener("click", () => {
  text.value = "";
  textChanged();
  text.focus();
});
$("copy").addEventListener("click", async () => {
  // Without HTTPS there is no clipboard, as on a school's own network.
  getSelection().selectAllChildren(translation);
  await (navigator.clipboard?.writeText(translation.textContent) ?? document.execCommand("copy"));
  $("copy").textContent = "Copied";
});

// Languages

function directionChanged() {
  for (const option of source.options) option.disabled = !targetsOf(option.value).length;
  const targets = targetsOf(source.value);
  if (!targets.includes(target.value)) target.value = targets[0];
  for (const option of target.options) {
    option.disabled = ![...source.options].some(({ value }) => targetsOf(value).includes(option.value));
  }
  $("swap").disabled = !targetsOf(target.value).includes(source.value);
  text.lang = $("original").lang = source.selectedOptions[0].dataset.tag;
  translation.lang = $("better").lang = target.selectedOptions[0].dataset.tag;
  const name = `${source.value}-${target.value}`;
  for (const part of document.querySelectorAll("[data-direction]")) part.hidden = part.dataset.direction !== name;
  history.replaceState(null, "", `#${name}`);
  known = new Map();
  textChanged();
}

source.addEventListener("change", directionChanged);
target.addEventListener("change", () => {
  const fits = ({ value }) => targetsOf(value).includes(target.value);
  if (!fits(source)) source.value = [...source.options].find(fits).value;
  directionChanged();
});
$("swap").addEventListener("click", () => {
  if (isCurrent() && translation.textContent) text.value = translation.textContent;
  [source.value, target.value] = [target.value, source.value];
  directionChanged();
});

// Files

async function translateFile(file) {
  const status = $("file-status");
  if (!file || $("file").disabled) return;
  const body = new FormData();
  Object.entries({ file, ...direction() }).forEach((entry) => body.append(...entry));
  const [from, into] = [source, target].map((menu) => menu.selectedOptions[0]);
  URL.revokeObjectURL(status.querySelector("a")?.href);
  status.className = "";
  status.textContent = `Translating ${file.name} from ${from.text} into ${into.text}. A long file takes minutes…`;
  status.scrollIntoView({ block: "nearest" });
  $("file").disabled = true;
  try {
    const limit = Number($("file").dataset.limit);
    if (file.size > limit) throw new Error(`${file.name} is larger than ${limit / 1e6} MB, which is the limit.`);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await post("document", body)).blob());
    link.download = file.name.replace(/\.pot$/i, ".po").replace(/\.\w+$/, `.${into.dataset.tag}$&`);
    link.textContent = `Download ${link.download}`;
    status.replaceChildren(link);
    link.click();
  } catch (error) {
    status.className = "problem";
    status.textContent = error.message;
  }
  $("file").disabled = false;
  $("file").value = "";
}

$("file").addEventListener("change", () => translateFile($("file").files[0]));
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") translateFile(event.dataTransfer.files[0]);
  });
}

// Suggestions

$("improve")?.addEventListener("click", () => {
  if (!isCurrent()) return;
  // What was typed is still there if the dialog was closed by mistake.
  if ($("original").textContent !== text.value || $("better").defaultValue !== translation.textContent) {
    $("original").textContent = text.value;
    $("better").value = $("better").defaultValue = translation.textContent;
  }
  $("refusal").textContent = "";
  $("suggesting").showModal();
  $("better").focus();
});
$("cancel").addEventListener("click", () => $("suggesting").close());
$("send").addEventListener("click", async () => {
  const better = $("better");
  try {
    if (better.value.trim() === better.defaultValue.trim()) throw new Error("Change the translation first.");
    await post("suggest", { q: $("original").textContent, s: better.value, ...direction() });
    $("suggesting").close();
    $("thanks").textContent = "Thank you. Your suggestion is kept for review.";
  } catch (error) {
    $("refusal").textContent = error.message;
  }
});

const [from, into] = location.hash.slice(1).split("-");
if (optionOf(source, from) && targetsOf(from).includes(into)) [source.value, target.value] = [from, into];
directionChanged();
