"""Small HIPE files."""

HEADER = (
    "TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNE-FINE-LIT\tNE-FINE-METO\tNE-FINE-COMP\tNE-NESTED\tNEL-LIT\tNEL-METO\tMISC"
)


def row(token, coarse="O", misc="_", meto="_", fine="_", nested="_", link="_"):
    return "\t".join([token, coarse, meto, fine, "_", "_", nested, link, "_", misc])


def hipe(*lines):
    return "".join(f"{line}\n" for line in (HEADER, *lines))


TWO_DOCUMENTS = hipe(
    "# hipe2022:language = en",
    "# hipe2022:document_id = courier-1",
    "# courier:title = News, foreign; and = domestic",
    row("Dr", "B-pers", "NoSpaceAfter", "O", "B-pers.ind", "O", "Q1"),
    row(".", "I-pers", "EndOfSentence", "O", "I-pers.ind", "O", "Q1"),
    row("Lyme", "I-pers", "LED0.20", "O", "I-pers.ind", "B-loc", "Q1"),
    row("won", "O", "_", "O", "O", "O"),
    row("#", "O", "NoSpaceAfter", "O", "O", "O"),
    row("4", "B-scope", "EndOfSentence", "O", "B-scope", "O"),
    "",
    "# hipe2022:language = en",
    "# hipe2022:document_id = courier-2",
    row("Paris", "B-loc", "_", "B-org"),
    row("agreed", "O", "NoSpaceAfter", "O"),
    row('"', "O", "EndOfSentence", "O"),
)
