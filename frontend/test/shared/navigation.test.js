import { expect, test } from "vitest";
import { nextStep, stepsOf } from "../../src/project/steps";
import { groupTabs, tabsFor } from "../../src/project/tabs";

const TABS = [
  { name: "Releases", group: "publish" },
  { name: "Guidelines", group: "setup", roles: ["admin", "researcher", "annotator"] },
  { name: "People", group: "setup", roles: ["admin"] },
  { name: "Agreement", group: "review" },
];

const outline = (role) =>
  groupTabs(tabsFor(role, TABS)).map(({ name, tabs }) => `${name}: ${tabs.map((tab) => tab.name).join(", ")}`);

test("groups come in the order of the work, and hold only a role's own tabs", () => {
  expect(outline("admin")).toEqual(["Set up: Guidelines, People", "Review: Agreement", "Publish: Releases"]);
  expect(outline("researcher")).toEqual(["Set up: Guidelines", "Review: Agreement", "Publish: Releases"]);
  expect(outline("annotator")).toEqual(["Set up: Guidelines"]);
});

const EMPTY = { items: 0, needsLabels: true, hasGuidelines: false, hasColleagues: false, labelled: 0, openCases: 0 };
const READY = { ...EMPTY, items: 50, needsLabels: false, hasGuidelines: true, hasColleagues: true };
const next = (state, skipped = []) => nextStep(stepsOf(state, { path: "import", text: "" }), state, skipped);

test.each([
  [EMPTY, "import"],
  [{ ...EMPTY, items: 50 }, "settings"],
  [{ ...READY, hasGuidelines: false }, "guidelines"],
  [{ ...READY, hasColleagues: false }, "people"],
  [READY, "label"],
  [{ ...READY, labelled: 9, openCases: 2 }, "adjudication"],
  [{ ...READY, labelled: 9 }, "releases"],
])("the next step of %j leads to %s", (state, path) => {
  expect(next(state).path).toBe(path);
});

test("someone who works alone can skip the invitation", () => {
  expect(next({ ...READY, hasColleagues: false }, ["people"]).id).toBe("label");
});

test("neither disputes nor a release are suggested before anything is labelled", () => {
  expect(next(READY, ["label"])).toBeUndefined();
});

test("nothing is suggested once the last step is skipped", () => {
  expect(next({ ...READY, labelled: 9 }, ["release"])).toBeUndefined();
});
