import pytest

from formats.languages import language_code, language_name, language_of, sure_language_of
from formats.metadata import read_metadata_table
from tests.support.editions import novel
from tests.support.files import prose, write

ENGLISH = "The miller walked down to the river every morning and counted the sacks that his sons had left there. " * 2
GERMAN = "Der Müller ging jeden Morgen zum Fluss hinunter und zählte die Säcke, die seine Söhne dort ließen. " * 2
FRENCH = "Le meunier descendait chaque matin à la rivière et comptait les sacs que ses fils y avaient laissés. " * 2
RUSSIAN = "Мельник каждое утро спускался к реке и считал мешки, которые его сыновья оставили там накануне. " * 2
CHINESE = "磨坊主每天早晨走到河边，数一数他的儿子们前一天留在那里的口袋，然后慢慢地回到家里吃饭。" * 2
GREEK = "μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος οὐλομένην ἣ μυρί᾽ Ἀχαιοῖς ἄλγε᾽ ἔθηκε "


@pytest.mark.parametrize(
    ("text", "code"), [(ENGLISH, "en"), (GERMAN, "de"), (FRENCH, "fr"), (RUSSIAN, "ru"), (CHINESE, "zh")]
)
def test_tells_the_language_whatever_the_case(text, code):
    assert language_of([text]) == code
    assert language_of(text.upper().split()) == code


@pytest.mark.parametrize("texts", [[], [""], ["Chapter the First"], ["12, 14 * § 3. " * 100]])
def test_too_little_text_has_no_language(texts):
    assert language_of(texts) == ""


def test_a_long_preface_and_greek_quotations_do_not_decide():
    assert language_of([ENGLISH] * 200 + [FRENCH + GREEK] * 500) == "fr"


def test_names():
    assert [language_name(code) for code in ("de", "el", "qq", "")] == ["German", "Modern Greek", "qq", ""]


@pytest.mark.parametrize("code", ["de", "en", "fr"])
@pytest.mark.parametrize("part", ["train", "dev"])
def test_real_commentaries(shared_data, code, part):
    rows = (shared_data / f"hipe-ajmc/{code}-{part}.tsv").read_text().splitlines()
    assert language_of(row.split("\t")[0] for row in rows if not row.startswith("#")) == code


def test_noise_is_in_no_sure_language():
    assert [sure_language_of([text]) for text in (novel(1, 200), prose(1), GERMAN)] == ["", "", "de"]


@pytest.mark.parametrize("given", ["de", "DE", "ger", "deu", "de-AT", " german "])
def test_a_catalogues_names_for_a_language(given):
    assert language_code(given) == "de"


def test_metadata_that_names_no_one_language_is_remarked_on(tmp_path):
    path = write(tmp_path, {"a.csv": "id,Language\na,fre\nb,eng; lat\nc,\nd,und\n"}) / "a.csv"
    books, remarks = read_metadata_table(path)
    assert [each.language for each in books.values()] == ["fr", "", "", ""]
    assert [remark[:6] for remark in remarks] == ["line 3", "line 5"]
