import type { VNode } from "preact";
import { Field } from "../ui/forms";

const ENCODINGS = {
  Unicode: ["utf-8", "utf-16-le", "utf-16-be"],
  "Western European": ["windows-1252", "iso-8859-15", "mac-roman", "cp850", "cp437"],
  "Central European": ["windows-1250", "iso-8859-2", "cp852"],
  Baltic: ["windows-1257", "iso-8859-13"],
  Turkish: ["windows-1254"],
  Cyrillic: ["windows-1251", "koi8-r", "koi8-u", "iso-8859-5", "cp866", "mac-cyrillic"],
  Greek: ["windows-1253", "iso-8859-7"],
  Hebrew: ["windows-1255"],
  Arabic: ["windows-1256", "iso-8859-6"],
  Thai: ["cp874"],
  Vietnamese: ["windows-1258"],
  Chinese: ["gb18030", "big5"],
  Japanese: ["cp932", "euc-jp", "iso-2022-jp"],
  Korean: ["cp949"],
};

export function EncodingField(): VNode {
  return (
    <Field label="Text encoding" hint="Choose one only if a file’s letters come out wrong.">
      <select name="encoding">
        <option value="">Detect it</option>
        {Object.entries(ENCODINGS).flatMap(([script, names]) =>
          names.map((name) => (
            <option key={name} value={name}>
              {script} ({name})
            </option>
          )),
        )}
      </select>
    </Field>
  );
}
