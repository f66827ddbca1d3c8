"""What an annotation file holds, counted in the simplest way that suits the real samples. It uses none of our readers.

Each count gives the words of the texts, and the number of spans. Words are compared with their spaces removed, since
some formats join tokens and others part them.
"""

import json
import re
from collections import defaultdict


def text_in(path):
    return path.read_text(encoding="utf-8-sig")


def json_records(path):
    text = text_in(path)
    return json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.split("\n") if line]


def tagged_spans(rows):
    """Each row is a token's tags, or empty between sentences. A span in several columns counts once."""
    found = []
    for column in range(max(map(len, rows))):
        label = None
        for number, tags in enumerate(rows):
            prefix, _, name = (tags[column] if column < len(tags) else "O").partition("-")
            if name and (prefix == "B" or name != label):
                found.append([number, number, name])
            elif name:
                found[-1][1] = number
            label = name
    return len(set(map(tuple, found)))


def conll(path, fixes):
    rows = [line.split("\t") if "\t" in line else line.split() for line in text_in(path).split("\n")]
    rows = [row if row and row[0] not in ("-DOCSTART-", "original_word") else [""] for row in rows]

    def fixed(tag):
        tag = fixes.get(tag, tag)
        return tag[:2] + fixes.get(tag[2:], tag[2:])

    return [row[0] for row in rows], tagged_spans([[fixed(tag.strip()) for tag in row[1:]] for row in rows])


def hipe(path):
    rows = [line.split("\t") for line in text_in(path).split("\n")[1:]]
    rows = [row if len(row) == 10 else [""] for row in rows]
    return [row[0] for row in rows], tagged_spans([row[1:7] for row in rows])


def webanno(path):
    lines = text_in(path).split("\n")
    layers = [line.split("|") for line in lines if line.startswith("#T_")]
    rows = [line.split("\t") for line in lines if re.match(r"\d+-\d+\t", line)]
    spans = set()
    column = 2
    for layer, *features in layers:
        column += len(features)
        if layer.startswith("#T_SP") and not layer.endswith(("POS", "Lemma")):
            for place, *_, cell in (row[: column + 1] for row in rows):
                labels = [label for label in cell.split("|") if label != "_"]
                spans.update((column, label if label.endswith("]") else (place, label)) for label in labels)
    words = [row[2].replace("\\", "") for row in rows]
    if layers[-1][0].startswith("#T_CH"):  # a mention on the rows of a name is that name
        mentions = defaultdict(list)
        names = defaultdict(list)
        for row in rows:
            for mention in re.findall(r"->([\d-]+)", row[column]):
                mentions[mention].append(row[0])
            for name in re.findall(r"[A-Z][^|]*", row[3]):
                names[name if name.endswith("]") else row[0]].append(row[0])
        return words, len(spans) + len(set(map(tuple, mentions.values())) - set(map(tuple, names.values())))
    return words, len(spans)


def conll_2012(path):
    rows = [line.split("\t") for line in text_in(path).split("\n") if "\t" in line]
    return [row[3] for row in rows], sum(row[-1].count("(") for row in rows)


def brat(path):
    """A span whose parts have words between them is read as its parts."""
    text = path.with_suffix(".txt").read_bytes().decode()
    lines = [line.split("\t")[1] for line in text_in(path).split("\n") if line.startswith("T")]
    gaps = [text[int(end) : int(start)] for line in lines for end, start in re.findall(r"(\d+);(\d+)", line)]
    return [text], len(lines) + sum(bool(gap.strip()) for gap in gaps)


def doccano(path):
    words = []
    spans = 0
    for record in json_records(path):
        marked = next(record[key] for key in ("annotations", "entities", "label", "labels") if key in record)
        users = {span.get("user") if isinstance(span, dict) else None for span in marked}
        words += [record.get("text") or record["data"]] * max(1, len(users))
        spans += len(marked)
    return words, spans


def label_studio(path):
    words = []
    for task in json_records(path):
        words += [task.get("data", task)["text"]] * max(1, len(task.get("annotations", [])))
    return words, text_in(path).count('"labels":')


def jsonl(path):
    """Prodigy's too."""
    records = json_records(path)
    spans = sum(len(record.get("spans", [])) for record in records if record.get("answer") != "reject")
    return [record["text"] for record in records], spans


def plain_text(path):
    return [text_in(path)], 0
