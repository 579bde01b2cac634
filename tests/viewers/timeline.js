// usage: node timeline.js PERFETTO_FOLDER TIMELINE REPORT
// Loads a timeline into the engine of Perfetto's viewer, and compares what that finds with the profile's report.
const assert = require("assert"), fs = require("fs"), path = require("path"), vm = require("vm");
const [folder, timeline, reportFile] = process.argv.slice(2);

// The engine speaks protocol buffers: see trace_processor.proto in Perfetto's source.
const APPEND = 1, FINISH = 2, QUERY = 3;
const varint = number => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);
const field = (number, bytes) => Buffer.concat([Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length)]), bytes]);
const request = (sequence, method, ...rest) => field(1, Buffer.concat([Buffer.from([8, sequence, 16, method]), ...rest]));

function fieldsOf(bytes, wanted) {
  const found = [];
  let at = 0;
  const next = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * next());
  while (at < bytes.length) {
    const tag = next(), length = next();
    if (tag === ((wanted << 3) | 2)) found.push(bytes.subarray(at, at + length));
    if ((tag & 7) === 2) at += length;
  }
  return found;
}

// It expects to be a browser's worker.
function startEngine() {
  globalThis.self = globalThis;
  globalThis.WorkerGlobalScope = globalThis.importScripts = function () {};
  globalThis.location = { href: "file:///engine/" };
  globalThis.XMLHttpRequest = class {
    open(method, address) { this.file = path.join(folder, path.basename(address)); }
    send() { Object.assign(this, { status: 200, response: new Uint8Array(fs.readFileSync(this.file)).buffer }); }
  };
  const own = process;
  delete globalThis.process;
  vm.runInThisContext(fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8"));
  globalThis.process = own;
}

const QUESTION = `select json_object(
  'complaints', (select group_concat(name) from stats where value > 0 and severity != 'info'),
  'kernels', (select count(*) from slice where category = 'kernel'),
  'kernel_ns', (select sum(dur) from slice where category = 'kernel'),
  'arrows', (select count(*) from flow join slice on slice.id = slice_in where category = 'kernel'),
  'slices', (select count(*) from slice),
  'tracks', (select group_concat(name) from thread))`;

function check() {
  const replies = [], port = { postMessage: bytes => replies.push(Buffer.from(bytes)) };
  self.onmessage({ data: port });
  port.onmessage({ data: new Uint8Array(Buffer.concat([request(0, APPEND, field(101, fs.readFileSync(timeline))),
    request(1, FINISH), request(2, QUERY, field(103, field(1, Buffer.from(QUESTION))))])) });
  const [result] = fieldsOf(Buffer.concat(replies), 1).flatMap(reply => fieldsOf(reply, 203));
  assert.deepEqual(fieldsOf(result, 2).map(String).filter(error => error), []);
  const found = JSON.parse(String(fieldsOf(fieldsOf(result, 3)[0], 5)[0]).replace("\0", ""));

  const report = JSON.parse(fs.readFileSync(reportFile));
  const launches = report.kernels.reduce((sum, kernel) => sum + kernel.count, 0);
  assert.equal(found.complaints, null);
  assert.equal(found.slices, JSON.parse(fs.readFileSync(timeline)).traceEvents.filter(event => event.ph === "X").length);
  assert.equal(found.kernels, launches);
  assert.equal(found.arrows, launches);
  assert.ok(Math.abs(found.kernel_ns - report.totals_ns.kernels) <= launches);
  assert.match(found.tracks, /Queue \d+ on /);
  console.log(`The timeline: passed, with ${found.slices} slices`);
}

startEngine();
setImmediate(check);
