"""What transcription has beyond the contract of every kind."""

import io
import json
import zipfile

import pytest
from django.core.management import call_command

from corpus.models import Page
from formats.ocr import alto, pagexml
from task_kinds.transcription.answers import TranscriptionAnswers
from tests.support.files import hocr, write
from tests.support.team import Team, add_book, run_import, run_jobs

OCR = "Tlie rnoon <rose>\n\nover the sea"
RIGHT = ["The moon <rose> &", "", "over the \U0001d530ea"]
READERS = {"page-xml": pagexml, "alto": alto}


@pytest.fixture
def team(admin):
    add_book("odes", [OCR])
    return Team(admin, template="transcription", overlap_share=1)


def key(team, name, lines, **fields):
    member = team.add(name)
    (task,) = team.held_tasks(member)
    team.answer(member, task, "labelled", value=lines, text_version=task["page"]["text_version"], **fields)
    return task


def correct(team, line, text):
    page = Page.objects.get()
    team.admin.post(f"pages/{page.pk}/lines/", base_version=page.text_version, lines=[{"line": line, "text": text}])


def pending(team):
    return team.report("transcriptions/apply")["pages"]


def apply(team, pages):
    chosen = [{"page": page["page"], "digest": page["digest"]} for page in pages]
    return team.admin.post(team.path + "transcriptions/apply/", pages=chosen)


def test_a_template_says_what_people_start_from(admin, team):
    assert admin.get(team.path)["kind_settings"] == {"start": "ocr"}
    assert admin.get(Team(admin, template="transcription-empty").path)["kind_settings"] == {"start": "empty"}


@pytest.mark.parametrize("first", [" a", "a\nb", "a\x00", "e\u0301", 3, None])
def test_a_line_must_be_one_tidy_line_of_text(team, first):
    key(team, "anna", [first, "", "b"], expect=400)
    assert team.report("progress")["labelled"] == 0


def test_answers_on_two_versions_agree_and_the_ocr_is_measured_as_imported(team):
    key(team, "anna", RIGHT)
    correct(team, 0, "The moon <rose> &")
    task = key(team, "ben", RIGHT)
    assert team.case(task)["standing"] == "agreed"
    rows = team.admin.download(team.path + "export/transcriptions.jsonl").splitlines()
    assert [json.loads(row)["text_version"] for row in rows] == [0, 1]

    between, _, against_ocr, *_ = team.report("agreement")["error_rates"]
    assert between["character_rate"]["value"] == 0
    assert against_ocr["character_rate"]["value"] == pytest.approx(7 / 30)
    assert against_ocr["word_rate"]["value"] == pytest.approx(4 / 7)


def test_new_ocr_with_other_lines_drops_nothing_that_was_typed():
    carried = TranscriptionAnswers().carry_value(["one", "two", "three"], {0: 1, 2: 2}, "head\n1\n3")
    assert carried == ["", "one two", "three"]


@pytest.mark.parametrize("format_name", READERS)
def test_exported_xml_is_read_back_with_its_lines_and_boxes(team, format_name, tmp_path):
    key(team, "anna", RIGHT)
    key(team, "ben", RIGHT)
    zipfile.ZipFile(io.BytesIO(team.admin.download(f"{team.path}export/{format_name}.zip"))).extractall(tmp_path)
    (read,) = READERS[format_name].read(tmp_path / "odes/0001.xml")
    page = Page.objects.get().with_layout()
    assert read.text.split("\n") == RIGHT
    assert (read.width, read.height) == (page.width, page.height)
    assert read.boxes[4].tolist() == page.boxes[3].tolist()
    assert not +read.notes

    (tmp_path / "odes").rename(tmp_path / "again")
    assert run_import(tmp_path / "again")[1] == 0
    assert Page.objects.get(book__identifier="again").text == "\n".join(RIGHT)


def test_a_release_has_both_formats_and_the_error_rates_under_pseudonyms(team):
    key(team, "anna", RIGHT)
    key(team, "ben", RIGHT)
    options = {"dev_share": 0, "test_share": 0, "formats": list(READERS), "pseudonyms": True}
    release = team.admin.post(team.path + "releases/", name="v1", **options)
    correct(team, 2, "changed after it was asked for")
    run_jobs()
    files = zipfile.ZipFile(io.BytesIO(team.admin.download(f"{team.path}releases/{release['id']}/download/")))
    gold = json.loads(files.read("gold/train.jsonl"))
    assert (gold["lines"], gold["text"], gold["text_version"]) == (RIGHT, OCR, 0)
    assert {"page-xml/train/odes/0001.xml", "alto/train/odes/0001.xml"} < set(files.namelist())
    assert sum(name.startswith("alto/annotations/") for name in files.namelist()) == 2
    card = files.read("README.md").decode()
    assert "| The OCR against everyone | 1 | 23.33% | 57.14% |" in card
    assert "anna" not in card + " ".join(files.namelist()) + files.read("agreement.json").decode()


def test_a_settled_transcription_is_applied_as_previewed_and_undone(team):
    key(team, "anna", RIGHT)
    assert pending(team) == []  # Ben has yet to key it, and must not find Anna's text on the page
    key(team, "ben", RIGHT)
    outdated = pending(team)
    correct(team, 2, "over the lea")
    assert apply(team, outdated) == {"pages": 0, "changed_since": 1}

    (page,) = pending(team)
    assert [change["line"] for change in page["changes"]] == [0, 2]
    assert page["replaces_corrections_by"] == ["admin"]
    assert apply(team, [page])["pages"] == 1
    assert Page.objects.get().text.split("\n") == RIGHT
    assert pending(team) == []

    (operation,) = team.report("operations")["operations"]
    team.admin.post(f"{team.path}operations/{operation['id']}/undo/")
    assert Page.objects.get().text == OCR.replace("sea", "lea")


def test_applying_keeps_a_line_that_only_newer_ocr_has(admin, tmp_path):
    def import_ocr(text, **options):
        write(tmp_path, {"odes.hocr": hocr(text)})
        call_command("import_books", tmp_path / "odes.hocr", collection="Books", stdout=io.StringIO(), **options)

    import_ocr("Tlie sea is calm to-night\n~ speck ~\nthe tide is full")
    team = Team(admin, template="transcription")
    key(team, "anna", ["The sea is calm to-night", "", "the tide is full"])
    import_ocr("DOVER BEACH\nTlie sea is calm to-night\n~ speck ~\nthe tide is full", new_version=True)
    apply(team, pending(team))
    assert Page.objects.get().text == "DOVER BEACH\nThe sea is calm to-night\n\nthe tide is full"
