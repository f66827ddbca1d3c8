"""Run by spaCy's own Python: loads IN as spaCy's users would, writes it to OUT, and prints the words of its spans."""

import json
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

source, target = map(Path, sys.argv[1:])
vocabulary = spacy.blank("en").vocab
if source.suffix == ".spacy":
    docs = list(DocBin(store_user_data=True).from_disk(source).get_docs(vocabulary))
    DocBin(store_user_data=True, docs=docs).to_disk(target)
else:
    with source.open(encoding="utf-8") as lines:
        docs = [Doc(vocabulary).from_json(json.loads(line), validate=True) for line in lines]
    target.write_text("".join(json.dumps(doc.to_json()) + "\n" for doc in docs), encoding="utf-8")
print(json.dumps([sorted(span.text for span in doc.spans.get("sc") or doc.ents) for doc in docs]))
