// @vitest-environment happy-dom
import { QueryClientProvider } from "@tanstack/preact-query";
import { cleanup, fireEvent, render, renderHook, screen } from "@testing-library/preact";
import { h } from "preact";
import { afterEach, expect, test, vi } from "vitest";
import { queryClient } from "../../src/api/queryClient";
import { ActionButton, Form } from "../../src/ui/forms";
import { useShortcuts } from "../../src/ui/keys";

const show = (element) => render(h(QueryClientProvider, { client: queryClient }, element));

afterEach(cleanup);

test("a button starts its work once, however often it is pressed meanwhile", async () => {
  const onClick = vi.fn(() => new Promise(() => undefined));
  show(h(ActionButton, { onClick }, "Go"));
  fireEvent.click(screen.getByRole("button"));
  fireEvent.click(screen.getByRole("button"));
  await screen.findByRole("button", { busy: true });
  expect(onClick).toHaveBeenCalledOnce();
});

test("a refused form says why, keeps what was typed, and can be sent again", async () => {
  const onSubmit = vi.fn().mockRejectedValueOnce(new Error("That name is taken.")).mockResolvedValue();
  const { container } = show(h(Form, { submit: "Save", done: "Saved.", onSubmit }, h("input", { name: "name" })));
  fireEvent.input(screen.getByRole("textbox"), { target: { value: "Odes" } });
  fireEvent.submit(container.querySelector("form"));
  await screen.findByText("That name is taken.");
  fireEvent.submit(container.querySelector("form"));
  await screen.findByText("Saved.");
  expect(onSubmit.mock.calls.map(([values]) => values.text("name"))).toEqual(["Odes", "Odes"]);
  expect(screen.queryByRole("alert")).toBeNull();
});

test.each([
  ["a capital letter", { key: "P", shiftKey: true }, ["Poetry"]],
  ["the same key on a Cyrillic keyboard", { key: "з", code: "KeyP" }, ["Poetry"]],
  ["a colon above a digit", { key: ":", code: "Digit6", shiftKey: true }, ["Attributes"]],
  ["another sign above that digit", { key: "^", code: "Digit6", shiftKey: true }, ["Six"]],
  ["a French hyphen, which is under that digit", { key: "-", code: "Digit6" }, ["Link"]],
  ["a Cyrillic letter in the place of a sign", { key: "Ю", code: "Period", shiftKey: true }, ["Relation"]],
  ["a German letter in the place of a sign", { key: "Ö", code: "Semicolon", shiftKey: true }, []],
  ["a held key", { key: "p", repeat: true }, []],
  ["the browser's own Ctrl+P", { key: "p", ctrlKey: true }, []],
  ["Ctrl+Z", { key: "z", ctrlKey: true }, ["Undo"]],
  ["Cmd+Shift+Z", { key: "z", metaKey: true, shiftKey: true }, ["Redo"]],
])("shortcuts understand %s", (_name, event, expected) => {
  const done = [];
  const names = {
    p: "Poetry",
    u: "Undo",
    y: "Redo",
    z: "Zoom",
    6: "Six",
    ":": "Attributes",
    "-": "Link",
    ">": "Relation",
  };
  renderHook(() =>
    useShortcuts(Object.entries(names).map(([key, does]) => ({ key, does, run: () => done.push(does) }))),
  );
  fireEvent.keyDown(screen.getByText("", { selector: "body" }), event);
  expect(done).toEqual(expected);
});
