import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import { readdirSync } from "node:fs";
import typescript from "typescript-eslint";

const EXTENSIONS = [".ts", ".tsx", ".d.ts"];

/** Each folder in src/kinds/ but `shared` is one task kind. */
const KIND_FOLDERS = readdirSync(`${import.meta.dirname}/src/kinds`, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "shared")
  .map((entry) => entry.name);

const ASK_THE_KIND =
  "Shared code must not know which task kind it has. Add what you need to TaskKind, and call kindOf(project).";

/** Only the table imports a kind, and only main.tsx imports the table. */
const KIND_IMPORTS = [
  ...KIND_FOLDERS.map((folder) => ({ regex: `(^|/)kinds/${folder}(/|$)`, message: ASK_THE_KIND })),
  { regex: "(^|/)kinds(/index)?$", message: ASK_THE_KIND },
];

/** The same, for the files in src/kinds/, whose imports do not name that folder. */
const SIBLING_IMPORTS = KIND_FOLDERS.map((folder) => ({
  regex: `^[./]+/${folder}(/|$)`,
  message: "A kind does not import another. Put what they share in kinds/shared/.",
}));

const KIND_NAME = "/^(page|span|relevance|preference|line-roles)$/";

const KIND_TESTS = [
  "MemberExpression[object.name='project'][property.name='kind']",
  "MemberExpression[object.property.name='project'][property.name='kind']",
  "VariableDeclarator[init.name='project'] > ObjectPattern > Property[key.name='kind']",
  "ObjectPattern[typeAnnotation.typeAnnotation.typeName.name='Project'] > Property[key.name='kind']",
  `BinaryExpression[left.name='kind'][right.value=${KIND_NAME}]`,
  `BinaryExpression[left.property.name='kind'][right.value=${KIND_NAME}]`,
].map((selector) => ({ selector, message: ASK_THE_KIND }));

export default defineConfig(
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ["test/**"], languageOptions: { globals: { setTimeout: "readonly", structuredClone: "readonly" } } },
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "react-hooks": hooks, "import-x": importX },
    settings: {
      "import-x/extensions": EXTENSIONS,
      "import-x/resolver-next": [createNodeResolver({ extensions: EXTENSIONS })],
    },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
    },
  },
  {
    files: ["src/**/*.{ts,tsx}"],
    ignores: ["src/main.tsx"],
    rules: { "no-restricted-imports": ["error", { patterns: KIND_IMPORTS }] },
  },
  {
    files: ["src/kinds/**"],
    ignores: ["src/kinds/index.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: [...KIND_IMPORTS, ...SIBLING_IMPORTS] }] },
  },
  {
    files: ["src/**/*.{ts,tsx}"],
    ignores: ["src/kinds/index.ts", "src/kinds/registry.ts", ...KIND_FOLDERS.map((folder) => `src/kinds/${folder}/**`)],
    rules: { "no-restricted-syntax": ["error", ...KIND_TESTS] },
  },
);
