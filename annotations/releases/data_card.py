"""A release's data card."""

from collections.abc import Collection, Sequence

from annotations.agreement.report import AgreementReport
from annotations.core.items import Items
from annotations.core.kind_parts import Agreement, ReleaseFiles
from annotations.core.task_kind import TaskKind
from annotations.releases.details import details_section
from annotations.releases.front_matter import project_front_matter
from annotations.releases.manifest import Manifest
from corpus.credits import credits_section
from formats.markdown import escaped, markdown_table
from measures.agreement_scores import Scores
from measures.dataset_statistics import DatasetStatistics, statistics_rows
from measures.detail_scores import DetailScores
from measures.detail_tables import detail_notes, group_rows, relation_rows, value_rows
from measures.error_rates import ErrorRates
from measures.intervals import Estimate
from measures.splits import SPLITS

_OUTCOMES = {
    "agreed": "All its annotators agreed",
    "reconciled": "Its annotators agreed after feedback",
    "single": "It had one annotator",
    "adjudicated": "An adjudicator decided",
    "majority": "The majority decided",
    "one-person": "One person's answers were taken as right",
    "disputed": "Its annotators differ, and nobody has decided",
    "stale": "An answer changed, or work was set aside, after it was decided",
    "skipped": "All who saw it skipped it",
    "unfinished": "It still waited for another annotator",
    "sent-back": "An answer was sent back, and had not been given again",
    "reprinted": "It belongs to dev or test, but a training page has the same poem",
}
_TABLES = {
    "gold": "The gold answers: a row for each page, and a file for each split",
    "annotations.jsonl": "Each annotator's last answer to each page, skips included",
    "before-feedback.jsonl": "For answers revised after feedback, the revision that agreement uses",
    "sampling.jsonl": "How each answered page was chosen, and what became of it",
    "decisions.jsonl": "Each settled dispute, with its rule and cause",
    "authority.jsonl": "The authority list: each entity's link, name, aliases, type and outside ids",
}
_REPORTS = {
    "agreement.json": "Agreement by pair, label, book and time",
    "guidelines.md": "The guidelines; `guidelines/` has every version",
}
_PSEUDONYMS = "Names are pseudonyms. Comments, notes and times of day are left out."
_MEASURES = {
    "observed": "Observed agreement",
    "cohen": "Cohen's kappa, weighted mean over pairs",
    "fleiss": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha",
    "ac1": "Gwet's AC1",
    "span_f1": "Span F1, exact",
    "overlap_f1": "Span F1, overlapping",
}


def data_card(
    kind: TaskKind, manifest: Manifest, report: AgreementReport, agreement: Agreement, files: Collection[str]
) -> str:
    options = manifest["options"]
    sections = [
        project_front_matter(manifest["project"], options["licence"], _filled_splits(manifest)),
        f"# {escaped(manifest['project'])}: {escaped(manifest['name'])}",
        options["description"],
        f"{kind.release.title}, released on {manifest['created_at'][:10]}. "
        f"Licence: {escaped(options['licence']) or 'not stated'}.",
        *_counts(kind.items, manifest),
        *_statistics(manifest),
        *details_section(manifest),
        *kind.items.describe_sampling(manifest),
        *_agreement(report, agreement),
        *_details(report.details),
        *_error_rates(report.error_rates),
        *_effort(manifest),
        *credits_section(manifest),
        *_files(kind.release, manifest, files),
    ]
    return "\n\n".join(filter(None, sections))


def _filled_splits(manifest: Manifest) -> list[str]:
    return [split for split in SPLITS if manifest["splits"][split]["pages"]]


def _counts(items: Items, manifest: Manifest) -> list[str]:
    splits = [manifest["splits"][split] for split in SPLITS]
    headings = {"books": items.unit_heading, "pages": "Pages"}
    rows = [(heading, [split[name] for split in splits]) for name, heading in headings.items()]
    by_label = [
        (label["name"], [each["labels"].get(label["name"], 0) for each in splits]) for label in manifest["labels"]
    ]
    rows += [(name, counts) for name, counts in by_label if any(counts)]
    warning = "**Pages that still waited for another annotator are in the gold.**"
    return [
        "## Contents",
        markdown_table(["", *SPLITS, "all"], [(name, *counts, sum(counts)) for name, counts in rows]),
        f"A {items.unit} lies in one split, and stays there in the project's later releases.",
        *items.describe_splits(manifest),
        warning if manifest["options"]["unfinished"] else "",
        _set_aside(manifest["people_set_aside"]),
        markdown_table(
            ["Why a page is gold", "Pages"], [(_OUTCOMES[why], count) for why, count in manifest["methods"].items()]
        ),
        markdown_table(
            ["Why a page is left out", "Pages"], [(_OUTCOMES[why], n) for why, n in manifest["left_out"].items()]
        ),
    ]


def _set_aside(people: int) -> str:
    if not people:
        return ""
    whose = "one person" if people == 1 else f"{people:,} people"
    return (
        f"An admin had set aside all the work of {whose}. "
        "Their answers, and what they had decided until then, are in none of these files or figures."
    )


def _statistics(manifest: Manifest) -> list[str]:
    if not (splits := manifest.get("statistics")):
        return []
    return [
        "## Statistics",
        markdown_table(["", *splits], statistics_rows(DatasetStatistics(**each) for each in splits.values())),
        "An example is a page, and its length is in tokens. A term is a token, whatever its case. A tag is a token "
        "that lies in a span. Regions count only among the labels.",
    ]


def _figure(found: Estimate) -> str:
    if found.value is None:
        return f"undefined: {found.undefined}"
    interval = "" if found.low is None else f" ({found.low:z.2f} to {found.high:z.2f})"
    band = f", {found.band}" if found.band else ""
    return f"{found.value:z.3f}{interval}{band}"


def _intervals(scores: Scores) -> str:
    return f"none: {scores.cohen.no_interval}" if scores.cohen.no_interval else f"by {scores.resampled_by}"


def _agreement(report: AgreementReport, agreement: Agreement) -> list[str]:
    if not report.overall.scores.pages:
        return ["## Agreement", "No page was labelled independently by two people, so agreement is unknown."]
    views = {
        agreement.overall_title: report.overall.scores,
        agreement.coarse_title: report.overall.positive_or_not,
        "Random sample": report.random_sample.scores,
    }
    columns: dict[str, Scores] = {name: scores for name, scores in views.items() if scores and scores.pages}
    rows: list[Sequence[object]] = [("Pages", *(scores.pages for scores in columns.values()))]
    for field, name in _MEASURES.items():
        if getattr(report.overall.scores, field):
            rows.append((name, *(_figure(getattr(scores, field)) for scores in columns.values())))
    rows.append(("95% intervals", *map(_intervals, columns.values())))
    sentences = ["From each person's last answer before any feedback."]
    if report.span_labels:
        sentences.append(f"All but F1 are of tokens, as B, I or O for {escaped(', '.join(report.span_labels))}.")
    if report.helped:
        sentences.append(f"Answers made with suggestions on screen, which raise agreement: {report.helped:,}.")
    return [
        "## Agreement",
        " ".join(sentences),
        markdown_table(["", *columns], rows),
        markdown_table(["Label", "Cohen's kappa"], [(each.name, _figure(each.scores.cohen)) for each in report.labels]),
        markdown_table(["Left out of agreement", "Count"], [(each.what, each.count) for each in report.left_out]),
    ]


def _details(scores: DetailScores | None) -> list[str]:
    if not scores:
        return []
    values = [(name, row.spans, _figure(row.observed), _figure(row.kappa)) for name, row in value_rows(scores).items()]
    relations = [(name, size, _figure(score.f1)) for name, size, score in relation_rows(scores)]
    groups = [(name, size, _figure(score.f1)) for name, size, score in group_rows(scores)]
    return [
        "## Agreement on links, attributes and relations",
        " ".join(["Spans and relations are counted once for each pair of annotators.", *detail_notes(scores)]),
        markdown_table(["Given the same span", "Spans", "Observed agreement", "Cohen's kappa"], values),
        markdown_table(["Given the same two spans", "Relations", "F1"], relations),
        markdown_table(["Groups of a book's spans that share a link", "Spans", "F1"], groups),
    ]


def _percentage(found: Estimate) -> str:
    if found.value is None:
        return f"undefined: {found.undefined}"
    interval = "" if found.low is None else f" ({found.low:.2%} to {found.high:.2%})"
    return f"{found.value:.2%}{interval}"


def _error_rates(rates: list[ErrorRates]) -> list[str]:
    def compared(row: ErrorRates) -> str:
        people = " and ".join(row.people)
        if row.against_ocr:
            return f"The OCR against {people or 'everyone'}"
        return people or "Between people"

    if not rates:
        return []
    rows = [(compared(row), row.pages, _percentage(row.character_rate), _percentage(row.word_rate)) for row in rates]
    return [
        "## Error rates",
        "Insertions, deletions and substitutions, as a share of the person's text, or of the mean length of two "
        "people's. The OCR is the text as it was first imported. Intervals are 95%, and need ten books.",
        markdown_table(["Compared", "Pages", "Character error rate", "Word error rate"], rows),
    ]


def _effort(manifest: Manifest) -> list[str]:
    def times(spent: dict[str, float] | None) -> list[str]:
        if not spent:
            return ["not timed", "", "", "", ""]
        return [*(f"{spent[key]:.1f}" for key in ("median", "mean", "p5", "p95")), f"{spent['total'] / 3600:.2f}"]

    people = manifest["people"]
    rows = [(name, each["answers"], *times(each["seconds_per_page"])) for name, each in people.items()]
    rows.append(("All", sum(each["answers"] for each in people.values()), *times(manifest["seconds_per_page"])))
    return [
        "## Effort",
        "Active seconds for each labelled page, with gaps of over five minutes left out.",
        _PSEUDONYMS if manifest["options"]["pseudonyms"] else "",
        markdown_table(["Annotator", "Answers", "Median", "Mean", "5th percentile", "95th percentile", "Hours"], rows),
    ]


def _files(release: ReleaseFiles, manifest: Manifest, files: Collection[str]) -> list[str]:
    described = {**_TABLES, **release.file_descriptions, **_REPORTS}
    listed = {name: about for name, about in described.items() if name in files}
    for name in manifest["options"]["formats"]:
        listed.setdefault(name, "The gold, and each annotator's answers, in that format")
    if manifest["images"]:
        listed["images"] = "Each gold page's scan; boxes are in the row's `width` and `height`"
    listed |= {"manifest.json": "This card's figures", "SHA256SUMS": "For `sha256sum --check SHA256SUMS`"}
    first = _filled_splits(manifest)[0]
    return [
        "## Files",
        "\n".join(f"- `{name}`: {about}" for name, about in listed.items()),
        "Each table is also there as Parquet and, if it is flat, as CSV. Offsets count code points.",
        "\n".join(f"- {escaped(note)}" for note in manifest["notes"]),
        "```python\nimport datasets\nimport pandas\n\n"
        f'gold = pandas.read_parquet("gold/{first}.parquet")\n'
        'splits = datasets.load_dataset("path/to/this/folder")\n```',
    ]
