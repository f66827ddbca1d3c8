import random
import re

import pytest

from formats.annotated.documents import Document, Entity, Span
from ner_model.grouping import group_names, name_groups
from ner_model.grouping.links import with_machine_links

MARK = re.compile(r"\[(?:([A-Z_]+):)?([^\]|]*)\|(\w*)\]")


def marked(source):
    """Reads "[words|group]" and "[LABEL:words|group]". A span with no group stands alone."""
    text = ""
    spans = []
    end = 0
    for found in MARK.finditer(source):
        text += source[end : found.start()]
        spans.append(Span(len(text), len(text) + len(found[2]), found[1] or "PER", link=found[3]))
        text += found[2]
        end = found.end()
    return text + source[end:], spans


def partition(text, spans, groups):
    members = {}
    for span, group in zip(spans, groups, strict=True):
        members.setdefault(group, []).append((span.start, text[span.start : span.end]))
    return sorted(map(sorted, members.values()))


CASES = {
    "husband and wife": "[Mr. Bennet|a] teased [Mrs. Bennet|b]. [Mr Bennet|a] left, and [MRS. BENNET|b] wept.",
    "titles outside": "Mr. [Bennet|a] teased Mrs. [Bennet|b]. Mr.\n[Bennet|a] left, and Mrs [Bennet|b] wept.",
    "a title that ends a sentence": "[Jane Gray|a] met the Captain. [Jane|a] would miss [Tom|b], [Tom Lee|b].",
    "daughter": "[Elizabeth Bennet|a] sat by [Mrs. Bennet|b]. [Miss Bennet|a] rose. “[Lizzy|a]! [Miss Eliza|a]!”",
    "husband's name": "[John Dashwood|a] feared [Mrs. John Dashwood|b]. So [John|a] gave way to [Mrs. John|b].",
    "ranks": "[Captain Tilney|a] bowed to [General Tilney|b]. [Capt. Tilney|a] left. So did [the General|b].",
    "callings": "[Squire Allworthy|a] came. [Mr. Allworthy|a] sat. [Dr. Grant|b] and [Mrs. Grant|c] stood.",
    "baronet": "[Sir Walter Elliot|a] cut [Mr. Elliot|b]. [Sir Walter|a] missed [Lady Elliot|c].",
    "bare surname": "[Mr. Bingley|a] and [Miss Bingley|b] came with [Mrs. Morel|c]. [Bingley|a] met [Morel|d].",
    "surname as given name": "[Fitzwilliam Darcy|a] met [Colonel Fitzwilliam|b]. [Mr. Darcy|a] frowned.",
    "initials": "[John Ronald Smith|a], [James Hill|b], [J. R. Smith|a], [W. Smith|c], [Jas. Hill|b], [A. Hill|d].",
    "kings": "[Charles I|a] and [Charles II|b], or [Charles the Second|b]; [Anne of Cleves|c], [Anne of York|d].",
    "father and son": "[John Adams|a] and [John Adams, Jr.|b], but [John Adams, Esq.|a].",
    "particles": "[Lady Catherine de Bourgh|a] and Miss [de Bourgh|b]. [Lady Catherine|a] led [Miss De Bourgh|b].",
    "peers": "[The Duke of Wellington|a] met [the King of France|b]. Then [Wellington|a] met [Anatole France|c].",
    "a surname like a title": "[Mary King|a] came. Then [Miss King|a] read [Alexander Pope|b], for [Pope|b] is witty.",
    "catalogue order": "[Austen, Jane|a]. By [Jane Austen|a].",
    "families": "[Mr. Lucas|a], [the Lucases|b], the [Lucas|b] family, [the Miss Lucases|c], [Mr. and Mrs. Lucas|d].",
    "a name like a plural": "[Edward Lee|a] met [Mr. Edwards|b], and [Edwards|b] met [Tom Edward|c].",
    "possessives": "[Mr. Bennet 's|a] hat , [Mr. Bennet’s|a] coat , [Mr. Bennet|a] 's wig , [Mr. Bennet 's wife|] .",
    "descriptions": "[Poor Jo|a] met [the late John Graves|b]. [Cheerful Jo|a] was cheerful with [old Mr. Graves|b].",
    "line ends": "[Eliza-\nbeth Ben-\nnet|a], [Elizabeth\nBennet|a], [ELIZA-\nBETH|a], [Eliza beth|a], [Ben¬\nnet|a].",
    "misreadings": "[Mr. Bingley|a], [Mr. Bing1ey|a], [Mr. Biugley|a], [Wickham|b], [Wickharn|b].",
    "long s and accents": "[Miſs Zoë|a], or [Zoe|a].",
    "misread full names": "[Alfred Tennyson|a], [Alpeed Tennyson|a], [Enoch Arden|b], [Enoch Ardkn|b].",
    "near full names": "[Robert Lee|a], [Roberta Lee|b], [John Barton|c], [John Burton|d], [Ann Gay|e], [Ann Day|f].",
    "near places": "[GPE:Ireland|a], " * 9 + "[GPE:Iceland|b], [GPE:Irelaud|a], [GPE:US|c], [GPE:U.S.|c], [GPE:us|].",
    "epithets": "[Helen|a] is [Helen of Troy|a]. [Peter the Great|b] is not [Peter the Hermit|c].",
    "a king and a commoner": "[Arthur Hallam|a] read of [King Arthur|b].",
    "a flower of a name": "[Mr. Rose|a] bowed to [Rose|b].",
    "numbers": "[FAC:14th Street|a], [FAC:15th Street|b], [FAC:14th St.|a], [DATE:1805|], [DATE:1805|].",
    "names like other words": "[Lily Bart|a], [Miss Bart|a], [Della Young|b], [Della|b], [Jo Darling|c], [Darling|c].",
    "bynames": "[Little Dorrit|a] sewed. " + "Then [Little Dorrit|a] fed [Mr. Dorrit|b]. " * 3,
    "a lady of something": "[The Lady of Shalott|a] saw [the Lady of the Lake|b], said [the Lady of Shalott|a].",
    "near names": "[Louis|a], [Louisa|b], [Mr. Barton|c], [Mr. Burton|d], [Mr. Morton|e], [Mr. Norton|f], [Marie|g].",
    "lost capitals": "[Mr. Darcy|a] left, said [mr. darcy|a].",
    "titles after marks": "Mr. [Bennet|a] sat--Mrs. [Bennet|b] rose. 'Mrs. [Bennet|b],' said _Mr. [Bennet|a]_.",
    "no capitals": "[mr. bennet|a] and mrs. [bennet|b] saw [the man|]. [mr. bennet|a] asked [the man|].",
    "no names": "[He|] saw [the man|]. [He|] and [the man|] ran. [Men|] stare. [Men|] see men. [Sir|]! [Sir|]!",
    "phrases round names": "[Darcy|a], [Darcy's aunt|], [a friend of Darcy|], [Darcy's aunt|], [his cousin Darcy|a].",
    "stated aliases": "[Natty Bumppo|a], known as [Hawkeye|a], called [Uncas|b]. [Hawkeye|a] or [Cora|c], as I say.",
    "recency": "[John Reed|a] came in. Later on [John|a] sat. [John Eyre|b] wrote from Madeira. Then [John|b] died.",
    "sisters": "[Jane Bennet|a] was ill. Poor [Miss Bennet|a]! [Mary Bennet|b] sang at last. How [Miss Bennet|b] sang!",
    "side by side": "[Jane Bennet|a] was there, and so were [Mary Bennet|b] and [Miss Bennet|a].",
    "pronoun": "[John Gray|a] came in. [Mary Gray|b] came after. Then [Gray|a] took off his hat.",
    "narrator": "[Tom Tulliver|a] ran. " + "[Tom|a] hid. [Mr. Tulliver|b] swore. " * 3,
    "speech": "[Tom Tulliver|a] ran. " + "[Tom|a] hid. “Come out, [Mr. Tulliver|a]!” " * 3,
    "tokenised speech": "[Tom Tulliver|a] ran .\n" + '[Tom|a] hid .\n" Come out , [Mr. Tulliver|a] ! "\n' * 3,
    "younger sister": "[Miss Jemima Pinkerton|a] came. " + "[Miss Jemima|a] sighed. [Miss Pinkerton|b] frowned. " * 3,
    "not her ladyship": "[Lady Catherine|a] came. " + "[Kitty|b] coughed. " * 3,
    "places": "At [FAC:Netherfield Park|a], in [GPE:the city of York|b], [FAC:Netherfield|a] "
    "[LOC:YORK|b] [GPE:New York|d] [FAC:York Street|e] [FAC:York-street|e] [FAC:the house|] [FAC:the house|]",
    "rivers": "By [LOC:the River Thames|a], [LOC:the Thames|a], [LOC:the banks of the Thames|], [Mr. Thames|b].",
    "bodies": "At [ORG:Charing Cross Hospital|a], [ORG:the C.C.H.|a]; [ORG:Smith & Co.|b], [ORG:Smith and Company|b].",
    "other labels": "[WHO:Mr. Darcy|a] read [WORK:Emma|b] to [WHO:Emma|c], and [WHO:Darcy|a] shut [WORK:EMMA|b].",
    "other scripts": "[Анна Каренина|a], [Анна|a], [林黛玉|b], [林黛玉|b], [薛寶釵|c]",
}


@pytest.mark.parametrize("source", CASES.values(), ids=CASES)
def test_names_are_grouped_as_a_reader_would(source):
    text, spans = marked(source)
    right = [span.link or at for at, span in enumerate(spans)]
    bare = [Span(*span.place) for span in spans]
    assert partition(text, spans, group_names(text, bare)) == partition(text, spans, right)


def test_neither_links_nor_the_order_of_spans_change_the_groups():
    text, spans = marked("\n\n".join(CASES.values()))
    shuffled = [Span(*span.place, link="one") for span in random.Random(0).sample(spans, len(spans))]
    assert partition(text, shuffled, group_names(text, shuffled)) == partition(text, spans, group_names(text, spans))


def test_a_shared_surname_does_not_chain_a_family_together():
    people = ["Mr. Bennet", "Mrs. Bennet", "Jane Bennet", "Mary Bennet", "Lydia Bennet", "Jane Fairfax", "Mary King"]
    short = ["Bennet", "Miss Bennet", "Jane", "Mary", "J. Bennet", "the Bennets"]
    text, spans = marked(" ".join(f"Then [{name}|] spoke." for name in (people + short) * 30))
    assert len(set(group_names(text, spans)[: len(people)])) == len(people)


def test_a_passing_namesake_does_not_take_half_of_a_heroine():
    filler = "It rained all day. " * 20
    story = f"[Mary|] walked. {filler}" * 20
    text, spans = marked(f"[Mary Lennox|] came. [Mary Lennox|] stayed. {story} A [Mary Smith|] called. {story}")
    groups = group_names(text, spans)
    assert groups.count(groups[0]) >= 37  # of 42


def test_any_stretch_of_any_text_can_be_a_span():
    text = "\n\n".join(CASES.values()) + " & , 's _ \xad St. de of the A. I \u0301 ’ and and"
    rng = random.Random(1)
    starts = [rng.randrange(len(text)) for _ in range(3000)] + list(range(len(text) - 50, len(text)))
    spans = [Span(at, min(at + rng.randrange(25), len(text)), rng.choice(["PER", "LOC"])) for at in starts]
    members = [member for group in name_groups(text, spans) for member in group]
    assert len(members) == len(set(members)) > 0
    [linked] = with_machine_links([Document(text, spans)])
    assert [span.place for span in linked.spans] == [span.place for span in spans]
    assert group_names("", []) == []


def test_links_are_readable_and_differ_between_documents():
    text, spans = marked("Mr. [Darcy|x] met [poor Lizzy's|x] aunt. [She|x] knew [Elizabeth Bennet|y] and [Darcy|y].")
    spans.append(Span(0, len(text), "POETRY", region=True))
    given = [Document(text, spans, name, entities={"x": Entity("Old")}) for name in ("P & P", "p p", "")]
    first, *others = with_machine_links(given)
    darcy, lizzy = "P_P/Mr_Darcy", "P_P/Elizabeth_Bennet"
    assert [span.link for span in first.spans] == [darcy, lizzy, "", lizzy, darcy, ""]
    assert first.entities == {
        darcy: Entity("Mr. Darcy", "PER", ("Darcy",)),
        lizzy: Entity("Elizabeth Bennet", "PER", ("Lizzy",)),
    }
    assert [each.spans[0].link for each in others] == ["p_p-2/Mr_Darcy", "3/Mr_Darcy"]


def test_phrases_with_a_capital_are_linked_by_their_words():
    text, spans = marked(
        "So [Darcy|] met [Darcy's aunt|], [a Frenchman|], [a Frenchman|], [the man|] and [Darcy's aunt|]. [Few men|]."
    )
    [linked] = with_machine_links([Document(text, spans)])
    aunt = "1/Darcy_s_aunt"
    assert [span.link for span in linked.spans] == ["1/Darcy", aunt, "1/a_Frenchman", "1/a_Frenchman-2", "", aunt, ""]
