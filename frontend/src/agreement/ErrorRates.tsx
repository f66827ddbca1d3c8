import type { VNode } from "preact";
import type { AgreementReport, Estimate } from "../api/types";
import { count } from "../format";
import { Table } from "../ui/Table";

type Rates = AgreementReport["error_rates"][number];

const share = (value: number): string => `${(100 * value).toFixed(2)}%`;

function Rate({ of: { value, low, high } }: { of: Estimate }): VNode {
  return (
    <span class="estimate">
      {value === null ? "–" : share(value)}
      {low !== null && high !== null && (
        <small>
          {share(low)} to {share(high)}
        </small>
      )}
    </span>
  );
}

function Compared({ rates: { people, against_ocr } }: { rates: Rates }): VNode {
  if (!people.length) return <b>{against_ocr ? "The OCR against everyone" : "Between people"}</b>;
  return <bdi>{against_ocr ? `The OCR against ${people[0]}` : people.join(" and ")}</bdi>;
}

export function ErrorRates({ rates }: { rates: Rates[] }): VNode {
  return (
    <section class="card" aria-label="Error rates">
      <h2>Error rates</h2>
      <Table
        rows={rates}
        columns={[
          { heading: "Compared", cell: (row) => <Compared rates={row} /> },
          { heading: "Pages", cell: (row) => count(row.pages) },
          { heading: "Characters", cell: (row) => count(row.characters) },
          { heading: "Character error rate", cell: (row) => <Rate of={row.character_rate} /> },
          { heading: "Word error rate", cell: (row) => <Rate of={row.word_rate} /> },
        ]}
      />
      <small>
        Insertions, deletions and substitutions, as a share of the person’s text, or of the mean length of two people’s.
        The OCR is the text as it was first imported. A 95% interval needs ten books.
      </small>
    </section>
  );
}
