// Drop in a table, see its graph grow, and download it. docs/browser.md says how to serve this folder.
import { createGrowingPicture } from "./growing.js";
import { createResultPicture } from "./result.js";

const byId = (id) => document.getElementById(id);
const [input, download, progress, status, warnings, notices] = "file download progress status warnings notices"
  .split(" ")
  .map(byId);
const growing = createGrowingPicture(byId("growing"));
const result = createResultPicture(byId("result"), byId("zoom"));
let worker = startWorker();
let fileName;

function startWorker() {
  const started = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data }) => HANDLERS[data.type]?.(data);
  started.onerror = ({ message }) => end(message ?? "The worker could not be loaded.");
  return started;
}

function say(message) {
  status.textContent = !fileName || message.includes(fileName) ? message : `${fileName}: ${message}`;
}

function end(message) {
  progress.hidden = true;
  say(message);
}

const HANDLERS = {
  ready() {
    input.disabled = false;
  },
  read: ({ rows, variables }) => say(`searching ${rows} samples x ${variables.length} variables...`),
  notice({ notice: { message, grave } }) {
    (grave ? warnings : notices).append(Object.assign(document.createElement("li"), { textContent: message }));
    notices.previousElementSibling.textContent = `What was changed or set aside (${notices.children.length})`;
    notices.parentElement.hidden = notices.children.length === 0;
  },
  progress({ share }) {
    progress.value = share;
  },
  "edge-removed": ({ pair }) => growing.unlink(pair),
  "edge-directed": growing.link,
  cpdag: ({ edges }) => growing.showEdges(edges),
  dag({ summary, svg, dot }) {
    growing.showEdges([]);
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([dot], { type: "text/vnd.graphviz" }));
    download.download = `${fileName}.dot`;
    download.hidden = false;
    end(summary);
    result.show(svg);
  },
  error: ({ message }) => end(message),
};

function search(file) {
  if (!file) return;
  const isSearching = !progress.hidden;
  if (isSearching) {
    worker.terminate();
    worker = startWorker();
  }
  fileName = file.name;
  growing.showEdges([]);
  result.hide();
  for (const list of [warnings, notices]) list.replaceChildren();
  [notices.parentElement.hidden, download.hidden, progress.hidden, progress.value] = [true, true, false, 0];
  say("reading...");
  worker.postMessage(file);
}

input.addEventListener("change", () => search(input.files[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length === 0) return;
  input.files = event.dataTransfer.files;
  search(input.files[0]);
});
