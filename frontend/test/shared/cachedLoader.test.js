import { expect, test, vi } from "vitest";
import { cachedLoader } from "../../src/cachedLoader";

test("each key is loaded once, and only the latest are kept", async () => {
  const load = vi.fn(async (key) => `words of ${key}`);
  const words = cachedLoader(2, load);
  for (const key of [1, 1, 2, 3]) await words(key);
  expect(load).toHaveBeenCalledTimes(3);
  expect([1, 2, 3].map(words.ready)).toEqual([undefined, "words of 2", "words of 3"]);
});

test("a key that failed is tried again", async () => {
  const words = cachedLoader(2, vi.fn().mockRejectedValueOnce(new Error("offline")).mockResolvedValue("words"));
  await expect(words(1)).rejects.toThrow("offline");
  expect(await words(1)).toBe("words");
});
