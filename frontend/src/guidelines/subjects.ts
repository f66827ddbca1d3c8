/** What a rule can be about: all labels, one label, linking, an attribute or a relation label. */
import type { Project, Rule, Schemas } from "../api/types";

export type About = Pick<Rule, "label" | "linking" | "attribute" | "relation_label">;

/** The parts of a project that rules can be about. */
export type Scheme = Pick<Project, "labels" | "links_spans" | "attributes" | "relation_labels">;

export interface Subject {
  key: string;
  about: About;
  name: string;
  description: string;
  /** New rules may be about it. */
  offered: boolean;
  /** The guidelines describe it even if it has no rules. */
  alwaysShown?: boolean;
  /** The values that an attribute takes, in words. */
  values?: string;
}

const GENERAL: About = { label: null, linking: false, attribute: null, relation_label: null };

/** A draft kept in a browser may lack some of the fields. */
export function aboutOf({ label, linking, attribute, relation_label }: Partial<About>): About {
  return {
    label: label ?? null,
    linking: linking ?? false,
    attribute: attribute ?? null,
    relation_label: relation_label ?? null,
  };
}

export const subjectKey = (rule: Partial<About>): string => Object.values(aboutOf(rule)).join("/");

export const isGeneral = (rule: About): boolean => subjectKey(rule) === subjectKey(GENERAL);

function subject(about: Partial<About>, fields: Omit<Subject, "key" | "about">): Subject {
  return { key: subjectKey(about), about: aboutOf(about), ...fields };
}

function valuesInWords({ type, choices }: Schemas["AttributeInfo"]): string {
  if (type === "choice") return `One of: ${choices.join(", ")}.`;
  return type === "flag" ? "A flag: on or off." : "A text.";
}

export function subjectsOf(scheme: Scheme): Subject[] {
  const defined = (what: string, { name, description, archived }: Schemas["RelationLabelInfo"]) => ({
    name: `${what}: ${name}`,
    description,
    offered: !archived,
    alwaysShown: !archived,
  });
  return [
    subject(GENERAL, { name: "All labels", description: "", offered: true }),
    ...scheme.labels.map(({ id, name, description, archived }) =>
      subject({ label: id }, { name, description, offered: !archived }),
    ),
    subject({ linking: true }, { name: "Linking", description: "", offered: scheme.links_spans }),
    ...scheme.attributes.map((each) =>
      subject({ attribute: each.id }, { ...defined("Attribute", each), values: valuesInWords(each) }),
    ),
    ...scheme.relation_labels.map((each) => subject({ relation_label: each.id }, defined("Relation", each))),
  ];
}

/** Empty for a rule about all labels. */
export function subjectName(rule: About, scheme: Scheme): string {
  if (isGeneral(rule)) return "";
  return subjectsOf(scheme).find(({ key }) => key === subjectKey(rule))?.name ?? "";
}
