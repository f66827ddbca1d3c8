"""Little texts whose spans a small model learns in seconds, and an encoder that needs no download."""

import re
from random import Random
from string import ascii_letters, digits, punctuation

from formats.annotated.documents import Document, Span
from ner_model.recipes import Recipe
from ner_model.texts import TokenizedText

QUICK = Recipe(width=24, epochs=1, least_steps=120, words_per_step=200, rate=1e-2)
_SYLLABLES = ["ba", "dor", "fi", "gal", "hen", "ki", "lo", "mar", "nes", "pa", "ru", "sel", "tam", "vi"]
_LINES = [
    "Yesterday Mr. {} walked to {} in the rain .",
    "a letter from Mr. {} reached the Bank of {} at noon .",
    "nobody saw Mr. {} go to {} that night .",
    "It was late , and the lamps were out .",
]
_PATTERNS = {"PER": r"(Mr\. \w+)", "LOC": r"(?:to|of) ([A-Z]\w+)", "ORG": r"(Bank of \w+)"}


def story(seed, lines=6):
    """Its names are made up, so no model can know them by heart."""
    random = Random(seed)

    def name():
        return "".join(random.choices(_SYLLABLES, k=3)).capitalize()

    return "\n".join(_LINES[(seed + line) % len(_LINES)].format(name(), name()) for line in range(lines))


def spans_in(text, **renamed):
    """Start, end and label. A place is nested in each bank."""
    return sorted(
        (*found.span(1), renamed.get(label, label))
        for label, pattern in _PATTERNS.items()
        for found in re.finditer(pattern, text)
    )


def document(seed, lines=6, **renamed):
    text = story(seed, lines)
    return Document(text, [Span(*each) for each in spans_in(text, **renamed)])


def stories(seeds, lines=6, **renamed):
    """A labelled story for each seed, as a model reads it."""
    return [TokenizedText.of(document(seed, lines, **renamed), f"book {seed}") for seed in seeds]


def tiny_bert(folder, tags=None):
    """With `tags`, it is a tagger that gives every piece the last of them."""
    import torch  # noqa: PLC0415
    import transformers  # noqa: PLC0415

    letters = ascii_letters + digits + punctuation
    words = sorted({word for line in _LINES for word in re.findall(r"\w\w+", line)})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters), *words]
    vocabulary = {piece: place for place, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(vocab_size=len(pieces), **sizes)
    torch.manual_seed(0)
    if tags:
        config.id2label = dict(enumerate(tags))
        model = transformers.BertForTokenClassification(config)
        model.classifier.bias.data[-1] = 20
    else:
        model = transformers.BertModel(config)
    model.save_pretrained(folder)
    return str(folder)
