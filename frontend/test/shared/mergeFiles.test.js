import { File } from "node:buffer";
import { expect, test } from "vitest";
import { mergeFiles } from "../../src/library/mergeFiles";

const picked = (path, content) => ({ path, file: new File([content], path) });
const pathsOf = ({ all }) => all.map(({ path }) => path);

test("a file that is chosen twice is uploaded once", async () => {
  const merged = await mergeFiles([picked("1.txt", "a")], [picked("1.txt", "a"), picked("2.txt", "b")]);
  expect(pathsOf(merged)).toEqual(["1.txt", "2.txt"]);
  expect(merged.clash).toBeUndefined();
});

test("a different file with the same name goes to a new folder, with its companions", async () => {
  const merged = await mergeFiles([picked("1.txt", "a")], [picked("1.txt", "b"), picked("2.txt", "c")]);
  expect(pathsOf(merged)).toEqual(["1.txt", "selection-2/1.txt", "selection-2/2.txt"]);
  expect(merged.clash).toEqual({ path: "1.txt", folder: "selection-2" });
});

test("a third folder of the same name gets the next number", async () => {
  const earlier = [picked("odes/1.txt", "a"), picked("odes-2/1.txt", "b")];
  expect(pathsOf(await mergeFiles(earlier, [picked("odes/1.txt", "c")])).at(-1)).toBe("odes-3/1.txt");
});

test("two different files with one name in a single drop are both kept", async () => {
  const merged = await mergeFiles([], [picked("1.txt", "a"), picked("1.txt", "b")]);
  expect(pathsOf(merged)).toEqual(["1.txt", "selection-2/1.txt"]);
});

test("a file that was edited replaces its earlier version", async () => {
  const unreadable = { slice: () => ({ arrayBuffer: () => Promise.reject(new Error("NotReadableError")) }) };
  const edited = picked("1.txt", "new");
  expect((await mergeFiles([{ path: "1.txt", file: unreadable }], [edited])).all).toEqual([edited]);
});
