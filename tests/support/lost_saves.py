"""Making a tab's saves fail as if there were no connection.

A page tries to save as it unloads, and Playwright's routes can miss that request. So the page's own `fetch` fails it.
"""

FAILING_FETCH = """{
  const realFetch = window.fetch;
  window.fetch = (resource, options) => {
    const method = options?.method ?? resource.method ?? "GET";
    const route = new URL(resource.url ?? resource, location.href).pathname.split("/").at(-2);
    if (method !== "GET" && sessionStorage.getItem(`fail ${route}`)) return Promise.reject(new TypeError("Failed"));
    const reply = realFetch(resource, options);
    if (method === "GET" || !sessionStorage.getItem(`lose ${route}`)) return reply;
    sessionStorage.removeItem(`lose ${route}`);
    return reply.then(() => Promise.reject(new TypeError("Failed")));
  };
}"""


def fail_saves(window, route):
    """`route` is the last part of the address, such as "draft". This outlasts a reload."""
    window.evaluate("route => sessionStorage.setItem(`fail ${route}`, 'yes')", route)


def lose_next_reply(window, route):
    """The server gets the save, and the tab never hears so."""
    window.evaluate("route => sessionStorage.setItem(`lose ${route}`, 'yes')", route)


def allow_saves(window, route):
    window.evaluate("route => sessionStorage.removeItem(`fail ${route}`)", route)
