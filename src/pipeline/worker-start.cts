// The pool would `require` the worker's ES module, and Node aborts if a thread is stopped in the middle of that.
const loading = import("./worker.js");

module.exports = async (unit: never): Promise<unknown> => (await loading).default(unit);
