"""Chromium, in which only 127.0.0.1 resolves."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playwright.sync_api import Page, Response, sync_playwright
from requests.cookies import RequestsCookieJar

_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# Resolves with the ms from the next key or mouse press to the frame after a different ItemNNNNN marker shows.
_ARM = """selector => {
  const marker = () => (document.querySelector(selector)?.textContent.match(/Item\\d{5}/) || [])[0];
  const before = marker();
  window.shown = new Promise((resolve, reject) => {
    let pressed;
    for (const type of ['keydown', 'mousedown'])
      addEventListener(type, e => { pressed ??= e.timeStamp }, {capture: true, once: true});
    const poll = () => marker() && marker() !== before
      ? setTimeout(() => resolve(performance.now() - pressed)) : requestAnimationFrame(poll);
    poll();
    setTimeout(() => reject(new Error('no next item in 20 s')), 20000);
  });
}"""

# Screen box of the character at a UTF-16 offset into the text held by the elements matching a selector.
_LOCATE = """([selector, offset]) => {
  for (const element of document.querySelectorAll(selector)) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (offset >= node.length) { offset -= node.length; continue; }
      const range = document.createRange();
      range.setStart(node, offset); range.setEnd(node, offset + 1);
      return range.getBoundingClientRect().toJSON();
    }
  }
}"""


@contextmanager
def open_page(
    url: str, cookies: RequestsCookieJar, blocked: Sequence[str] = ()
) -> Iterator[tuple[Page, list[Response]]]:
    """A page with a cold cache, and the scripts that it has loaded so far."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_ARGUMENTS)
        context = browser.new_context(base_url=url, viewport={"width": 1440, "height": 900})
        context.add_cookies([{"name": each.name, "value": each.value or "", "url": url} for each in cookies])
        page = context.new_page()
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setBlockedURLs", {"urls": ["https://*", *blocked]})
        scripts: list[Response] = []

        def keep_if_script(response: Response) -> None:
            if response.request.resource_type == "script":
                scripts.append(response)

        page.on("response", keep_if_script)
        yield page, scripts
        browser.close()


def kilobytes(scripts: Sequence[Response]) -> float:
    """As transferred."""
    return sum(each.request.sizes()["responseBodySize"] for each in scripts) / 1000


def drag_over(page: Page, selector: str, start: int, end: int) -> None:
    first, last = (page.evaluate(_LOCATE, [selector, offset]) for offset in (start, end - 1))
    page.mouse.move(first["left"] + 1, first["top"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["right"] - 1, last["top"] + last["height"] / 2, steps=3)
    page.mouse.up()


def time_next(page: Page, selector: str, key: str) -> float:
    """Seconds from pressing the key until the next item is drawn."""
    page.evaluate(_ARM, selector)
    page.keyboard.press(key)
    return float(page.evaluate("window.shown")) / 1000
