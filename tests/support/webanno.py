"""WebAnno TSV, and the project exports that hold it."""

import json

ENTITIES = "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value"


def tsv(header, *rows):
    """Each row is a token and its cells, with tabs between."""
    words = [row.split("\t")[0] for row in rows]
    lines = ["#FORMAT=WebAnno TSV 3.3", header, "", "", "#Text=" + " ".join(words)]
    start = 0
    for number, (word, row) in enumerate(zip(words, rows, strict=True), start=1):
        lines.append(f"1-{number}\t{start}-{start + len(word)}\t{row}\t")
        start += len(word) + 1
    return "\n".join(lines) + "\n"


def entities(text, **labels):
    rows = [f"{word}\t*\t{labels[word]}" if word in labels else f"{word}\t_\t_" for word in text.split()]
    return tsv(ENTITIES, *rows)


def project_export():
    """They agree on the ode and differ on the tale. Kim only opened the tale, and nobody opened the hymn."""
    ode = "Keats saw Rome"
    tale = "Hunt left Pisa"
    hymn = "Nobody read this"
    states = [("ode.txt", "ann", "FINISHED"), ("tale.txt", "ben", "IN_PROGRESS"), ("tale.txt", "kim", "IN_PROGRESS")]
    progress = [{"name": name, "user": user, "state": state, "timestamp": 10**12} for name, user, state in states]
    return {
        "exportedproject.json": json.dumps({"name": "Poets", "annotation_documents": progress}),
        "source/ode.txt": ode,
        "log/event.log": "{}",
        "annotation_ser/ode.txt/ann.ser": b"\xac\xed\0\5",
        "annotation/ode.txt/INITIAL_CAS.tsv": entities(ode),
        "annotation/ode.txt/ann.tsv": entities(ode, Keats="PER", Rome="LOC"),
        "annotation/ode.txt/ben.tsv": entities(ode, Keats="PER", Rome="LOC"),
        "annotation/tale.txt/INITIAL_CAS.tsv": entities(tale),
        "annotation/tale.txt/ann.tsv": entities(tale, Hunt="PER", Pisa="LOC"),
        "annotation/tale.txt/ben.tsv": entities(tale, Hunt="PER"),
        "annotation/tale.txt/kim.tsv": entities(tale),
        "annotation/hymn.txt/INITIAL_CAS.tsv": entities(hymn, Nobody="PER"),
        "curation/tale.txt/CURATION_USER.tsv": entities(tale, Pisa="LOC"),
    }
