import { cachedLoader } from "../cachedLoader";

const KEPT = 12;

const decoded = cachedLoader(KEPT, async (url: string) => {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
});

/** Fetch and decode a picture now, and hold it so that the browser keeps it ready. */
export const preload = (url: string): void => void decoded(url);
