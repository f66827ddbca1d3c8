import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { asFile } from "../../../api/asFile";
import { api, call } from "../../../api/client";
import type { Schemas } from "../../../api/types";
import { count } from "../../../format";
import { EncodingField } from "../../../library/EncodingField";
import { Dialog } from "../../../ui/Dialog";
import { Field, Form, type FormValues } from "../../../ui/forms";
import { Table } from "../../../ui/Table";
import { AUTHORITY, type Outcome } from "./requests";

type Report = Schemas["ListImport"];

interface Props {
  project: number;
  onDone: (outcome: Outcome) => void;
  onClose: () => void;
}

const countsOf = ({ added, updated, unchanged }: Report): string =>
  `${count(added)} new, ${count(updated)} updated, ${count(unchanged)} unchanged`;

function Preview({ report }: { report: Report }): VNode {
  const { examples, notes, added, updated } = report;
  return (
    <>
      <p>
        <b>{countsOf(report)}.</b> Nothing has been saved yet.
      </p>
      {notes.map((note) => (
        <p key={note} class="notice warning">
          {note}
        </p>
      ))}
      {examples.length > 0 && (
        <div class="entity-preview" tabIndex={0} role="group" aria-label="As it was read">
          <Table
            rows={examples}
            columns={[
              { heading: "Name", cell: ({ name }) => <bdi>{name}</bdi> },
              { heading: "Aliases", words: true, cell: ({ aliases }) => aliases.join(" · ") },
              { heading: "Type", words: true, cell: ({ type }) => type },
              { heading: "Note and ids", words: true, cell: (row) => [row.note, ...row.outside_ids].join(" ") },
              {
                heading: "Change",
                words: true,
                cell: ({ changed }) => changed.join(", ").replace("_", " ") || <span class="tag">new</span>,
              },
            ]}
          />
        </div>
      )}
      {added + updated > examples.length && <small>And {count(added + updated - examples.length)} more.</small>}
    </>
  );
}

export function ImportDialog({ project, onDone, onClose }: Props): VNode {
  const [read, setRead] = useState<{ file: File; encoding: string; report: Report }>();
  function send(file: File, encoding: string, dry_run: boolean): Promise<Report> {
    const params = { path: { project_id: project }, query: { dry_run, encoding } };
    return call(api.POST(`${AUTHORITY}import/`, { params, ...asFile(file) }));
  }
  async function preview(values: FormValues): Promise<void> {
    const file = values.file("file");
    const encoding = values.text("encoding");
    setRead({ file, encoding, report: await send(file, encoding, true) });
  }
  async function save(file: File, encoding: string): Promise<void> {
    const report = await send(file, encoding, false);
    onDone({ words: `Imported ${file.name}: ${countsOf(report)}.`, operation: report.operation });
  }
  return (
    <Dialog title={read ? `Import ${read.file.name}` : "Import a list"} onClose={onClose}>
      {read ? (
        <Form key="save" submit="Import it" onSubmit={() => save(read.file, read.encoding)} onCancel={onClose}>
          <Preview report={read.report} />
        </Form>
      ) : (
        <Form key="preview" submit="Preview" onSubmit={preview} onCancel={onClose}>
          <Field
            label="CSV file"
            hint="It needs a column called name. It may have aliases, type, note and outside ids, with | or ; between several."
          >
            <input type="file" name="file" accept=".csv,.tsv,.txt,text/csv" required />
          </Field>
          <EncodingField />
        </Form>
      )}
    </Dialog>
  );
}
