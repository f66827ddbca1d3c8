import pytest

from formats.annotated.documents import Document
from formats.errors import FormatError
from suggesters.base import SuggesterFailed
from suggesters.word_lists import Entry, WordList, patterns, read_word_list, reading

BOTH = [Entry("Helen of Troy", "PER"), Entry("Köln, Stadt", "LOC")]


def found(text, *names, **options):
    entries = [Entry(name.strip("/"), "X", name.startswith("/")) for name in names]
    (page,) = WordList(entries, **options).predict([Document(text)])
    return [text[span.start : span.end] for span in page.spans]


def read(tmp_path, content, label="", name="list.txt", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_word_list(path, label, **options)


def test_whole_words_longest_first():
    text = "Helena, Helen's maid, and Helen of\nTroy in New York City Hall"
    names = "Helen", "Troy", "Helen of Troy", "New York", "York City Hall"
    assert found(text, *names) == ["Helen", "Helen of\nTroy", "York City Hall"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Aga-\nmemnon", "Agamemnon"),
        ("Aga¬\nmemnon", "Agamemnon"),
        ("Aga- \r\n  memnon", "Agamemnon"),
        ("Mac-\nDonald", "MacDonald"),
        ("Stratford-\nupon-Avon", "Stratford-upon-Avon"),
        ("Stratford-upon-\nAvon", "Stratford-upon-Avon"),
        ("Mr . O’Brien", "Mr. O'Brien"),
        ("Ulyſſes", "Ulysses"),
        ("Ko\u0308ln", "Köln"),
    ],
)
def test_a_name_as_it_is_printed(text, name):
    assert found(f"\U0001d504 {text} spoke", name) == [text]


def test_half_of_a_broken_word_is_no_match():
    assert found("Rome-\no and Pa-\nris", "Rome", "ris") == []


def test_case():
    assert found("Will will WILL", "Will", "/wi.l/") == ["Will", "will"]
    assert found("Will will WILL", "Will", match_case=False) == ["Will", "will", "WILL"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ulyffes", "Ulysses"),
        ("Horner", "Homer"),
        ("He1en of Troy", "Helen of Troy"),
        ("lliad", "Iliad"),
        ("Koln", "Köln"),
        ("Agamenmon", "Agamennon"),
        ("Sophokles", "Sophocles"),
        ("Constamtinop1e", "Constantinople"),
    ],
)
def test_misreadings_match_only_with_tolerance(text, name):
    assert found(text, name) == []
    assert found(text, name, tolerance=True) == [text]
    assert found(text, name, tolerance=True, match_case=False) == [text]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Helena", "Helen"),
        ("Hellen", "Helen"),
        ("Burton", "Barton"),
        ("Alexandria", "Alexander"),
        ("Australian", "Australia"),
        ("Austria", "Australia"),
        ("1816", "1815"),
        ("1011", "loll"),
        ("Henry III", "Henry II"),
    ],
)
def test_other_names_are_not_misreadings(text, name):
    assert found(text, name, tolerance=True) == []


def test_a_listed_word_is_not_taken_for_another():
    words = WordList([Entry("Homer", "POET"), Entry("Horner", "PER"), Entry("Horner", "LOC")], tolerance=True)
    assert [span.label for span in words.predict([Document("Horner Homer")])[0].spans] == ["PER", "POET"]


def test_a_page_gets_the_label_that_is_matched_most():
    words = WordList([Entry("thou", "verse"), Entry(r"^CHAPTER \w+$", "prose", True)])
    pages = words.predict([Document(text) for text in ("CHAPTER I\nthou thou thou", "thou\nCHAPTER I", "")])
    assert [(page.label, page.score) for page in pages] == [("verse", 0.75), ("", None), ("", None)]


def test_patterns_match_whole_words():
    assert found("Mrs Grey, 1815 and 123456", "/Mr|Mrs/", r"/\d{4}/", "/x*/") == ["Mrs", "1815"]


def test_a_slow_pattern_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_FOR_A_PAGE", 0.05)
    with pytest.raises(SuggesterFailed, match=r"/\(a\|aa\)\+\[bc\]/ took too long"):
        found("a" * 200, "/(a|aa)+[bc]/")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("Mr(s", r"not a regular expression: missing \) at position 4"),
        ("a)(b", "not a regular expression"),
        ("((a{50}){50}){50}", "repeats something more than"),
        ("(?x)(a{50}) {5 0}", "repeats something more than"),
        ("(" * 12 + "a" + ")+" * 12, "repeats something more than"),
        ("a|(?R)", "calls itself"),
        ("(?au)a", "flags"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_line(tmp_path, pattern, cause):
    with pytest.raises(FormatError, match=f"line 2: the pattern .* {cause}"):
        read(tmp_path, f"Helen\n/{pattern}/\n", "PER")
    with pytest.raises(SuggesterFailed, match=cause):
        WordList([Entry(pattern, "PER", True)])


@pytest.mark.parametrize(
    "content",
    [
        'name,label\nHelen of Troy,PER\n"Köln, Stadt",LOC\n',
        "\ufeffMy names\r\n\r\nType;Word\r\nPER; Helen  of Troy \r\n;\r\nLOC;Köln, Stadt\r\n",
        "Helen of Troy\tPER\nKöln, Stadt\tLOC\t\n\nHelen of Troy\tPER",
        'Helen of Troy,PER\r"Köln, Stadt",LOC',
        "sep=;\nHelen of\tTroy;PER\nKo\u0308ln, Stadt;LOC\nHelen of Troy;per",
        "Helen of Troy;PER\nKöln, Stadt;LOC".encode("cp1252"),
        "Helen of Troy\tPER\r\nKöln, Stadt\tLOC".encode("utf-16"),
    ],
)
@pytest.mark.parametrize("label", ["", "OTHER"])
def test_tables_as_people_save_them(tmp_path, content, label):
    assert read(tmp_path, content, label) == BOTH


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Grey, Agnes\n\n Eyre, Jane \n", "list.txt"),
        ("Grey, Agnes\nEyre, Jane\n", "list.csv"),
        ('Name\n"Grey, Agnes"\n"Eyre, Jane"\n', "list.csv"),
        ('People\n\nName\n"Grey, Agnes"\n"Eyre, Jane"\n', "list.csv"),
        ('Name,Born\n"Grey, Agnes",1820\n"Eyre, Jane",1816\n', "list.csv"),
    ],
)
def test_names_with_one_label(tmp_path, content, name):
    assert read(tmp_path, content, "PER", name) == [Entry("Grey, Agnes", "PER"), Entry("Eyre, Jane", "PER")]


@pytest.mark.parametrize(
    "content",
    [
        "/\\d{2,4}/,DATE\nMay,DATE",
        'name,label\n"/\\d{2,4}/",DATE\nMay,DATE',
        'name,pattern,label\n,"\\d{2,4}",DATE\nMay,,DATE',
        "Regex;Label\n\\d{2,4};DATE\n",
        "/\\d{2,4}/\nMay",
    ],
)
def test_patterns_in_files(tmp_path, content):
    first, *others = read(tmp_path, content, "DATE")
    assert first == Entry(r"\d{2,4}", "DATE", is_pattern=True)
    assert others == ([Entry("May", "DATE")] if "May" in content else [])


def test_a_header_is_told_from_an_entry(tmp_path):
    assert read(tmp_path, "Helen,NAME\nTroy,LOC", "OTHER") == [Entry("Helen", "NAME"), Entry("Troy", "LOC")]
    assert read(tmp_path, "Name;Typ\nHelen;PER") == [Entry("Helen", "PER")]
    assert read(tmp_path, "id,name\n1,Helen", "PER") == [Entry("Helen", "PER")]
    with pytest.raises(FormatError, match="line 1: no column is headed label"):
        read(tmp_path, "id,name\n1,Helen")


def test_unread_columns_are_named(tmp_path):
    unread = []
    read(tmp_path, "name,label,source\nHelen,PER,Iliad", on_unread=unread.append)
    assert unread == ["source"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n \n", "no entries"),
        ("name,label\n", "no entries"),
        ("Helen\nParis", "line 1: 'Helen' has no label"),
        ("name,label\nHelen,PER\n,LOC", "line 3: the row has a label but no name"),
        ("Helen,PER,1\nTroy,LOC,2", "line 1: the row has more than a name and a label"),
        ('Helen,PER\n"Troy,LOC\nIda,LOC', "line 2: a quotation mark"),
        ("PER\tHelen\nLOC\tTroy\nLOC\tIda", "the labels seem to come first"),
        ("Helen,\x1b[32mPER", "cannot be printed"),
        ("x" * 501 + ",PER", "longer than the limit"),
        ("".join(f"a{number},{number}\n" for number in range(201)), "limit of 200 labels"),
        ("".join(f"/{number}/,A\n" for number in range(501)), "limit of 500 patterns"),
        ('{"label": "PER", "pattern": "Helen"}', "JSON"),
        (b"PK\3\4\0\0\0\x14\0", "binary"),
    ],
    ids=range(13),
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, content)


def test_too_many_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_ENTRIES", 2)
    with pytest.raises(FormatError, match="line 3: the list has more than the limit of 2 entries"):
        read(tmp_path, "a\nb\nc", "X")


def test_the_row_that_lacks_a_label_is_named_even_if_most_do(tmp_path):
    path = tmp_path / "names.txt"
    path.write_text("Helen, PER\nSparta\nTroy")
    with pytest.raises(FormatError, match="'Sparta' has no label"):
        read_word_list(path)
