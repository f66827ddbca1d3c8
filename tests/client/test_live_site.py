"""The client, its manual and its notebook, against a real site with a worker."""

import json
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from uv import find_uv_bin

import scansion_client
from scansion_client import JobFailed, Refused, ScansionWarning, columns
from tests.support import files, iiif
from tests.support.archive import Archive
from tests.support.site import Site
from tests.support.small_books import LAMP, MILL

pytestmark = [pytest.mark.stack("embedded"), pytest.mark.filterwarnings("error::scansion_client.ScansionWarning")]

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOK = ROOT / "client/examples/from_texts_to_kappa.ipynb"
PINS = [ROOT / "requirements.txt", ROOT / "requirements-dev.txt", Path(__file__).with_name("notebook-requirements.txt")]


@pytest.fixture(scope="module")
def library():
    with Archive() as mock:
        yield mock


@pytest.fixture(scope="module")
def live(tmp_path_factory, library):
    hosts = {"SCANSION_ARCHIVE_URL": library.url, "SCANSION_IIIF_HOSTS": library.url.removeprefix("http://")}
    with Site(tmp_path_factory.mktemp("site"), **hosts).start_lightly() as running:
        running.token = running.admin().http.headers["Authorization"].removeprefix("Token ")
        yield running


@pytest.fixture
def site(live):
    return scansion_client.Site(live.url, live.token)


def test_books_come_from_files_folders_and_the_archive_and_give_their_poems(site, library, tmp_path, capsys):
    contents = {
        "keats/poems.txt": f"THE MILL\n\n{MILL}",
        "byron/poems.txt": f"THE OLD MILL\n\n{MILL}",
        "walden & co/p1.hocr": files.hocr(files.prose(1)),
        "walden & co/p2.hocr": files.hocr(files.prose(2)),
        "walden & co/.env": "A secret",
    }
    files.write(tmp_path, contents)
    library.add_item("lamps", files.djvu(f"THE LAMP\n\n{LAMP}", prefix="lamps"), title="=x", date="1850")
    collection = site.create_collection("Verse")

    with pytest.warns(ScansionWarning, match=r"not sent \(1\): \.env"):
        job = collection.add_books(tmp_path.glob("*/poems.txt"), str(tmp_path / "walden & co"), "ia:lamps")

    assert (job.state, job.message) == ("done", "4 added")
    assert "Adding books: 100%" in capsys.readouterr().err
    books = collection.books().set_index("book")
    assert books["page_count"].to_dict() == {"byron-poems": 1, "keats-poems": 1, "lamps": 1, "walden & co": 2}
    poems = collection.poems().set_index("book")
    assert poems.loc["keats-poems", "text"] == MILL
    assert poems.loc["keats-poems", "work"] == poems.loc["byron-poems", "work"] != poems.loc["lamps", "work"]
    assert collection.poems(book="lamps")[["book_title", "year"]].to_numpy().tolist() == [["=x", 1850]]
    assert list(collection.poems()) == list(collection.poems(year_from=1900)) == list(columns.POEMS)


def test_a_book_comes_by_the_address_of_its_iiif_manifest(site, library):
    library.serve("/alto.xml", files.alto("Helen of Troy"))
    page = iiif.canvas("1", label="xii", seeAlso=iiif.alto_link(f"{library.url}/alto.xml"))
    library.serve("/odes/manifest.json", iiif.manifest(page))
    collection = site.create_collection("Library")
    with warnings.catch_warnings(action="ignore"):  # the canvas has no image
        collection.add_books(f"{library.url}/odes/manifest.json")
    assert collection.pages()[["printed_number", "text"]].to_numpy().tolist() == [["xii", "Helen of Troy"]]


def test_a_refused_file_is_an_error_that_names_it_and_the_others_come_in(site, tmp_path):
    files.write(
        tmp_path, {"good.txt": files.prose(3), "broken_djvu.xml": files.djvu("Cut short")[:-30], "none.txt": ""}
    )
    collection = site.create_collection("Mixed")
    with pytest.raises(JobFailed, match=r"1 added, 2 failed\nbroken_djvu.xml: .*\nnone.txt: the file is empty"):
        collection.add_books(tmp_path.iterdir())
    assert collection.books()["book"].tolist() == ["good"]


def test_texts_get_suggestions_that_an_annotator_sees_and_their_answers_give_names(live, site, tmp_path):
    project = site.create_project("Names", "spans", labels=["PER", "LOC"], overlap_share=0)
    assert project.labels() == ["PER", "LOC"]
    with pytest.raises(Refused, match="name"):
        site.create_project("Names", "spans")
    no_names = [project.names(), project.mentions()]
    text = "=x said NA\u2028to Helen"
    for _ in range(2):
        project.add_texts({"007": text})
    assert site.collections().set_index("name").filter(like="Names", axis=0)["pages"].tolist() == [1]

    with pytest.warns(ScansionWarning, match="no page has their text"), pytest.raises(JobFailed, match="Nothing in"):
        project.push_suggestions([{"text": "Another text", "spans": []}], name="By script")
    spans = [(np.int64(8), np.int64(10), "PER"), (14, 19, "PER")]
    project.push_suggestions(pd.DataFrame({"text": [text], "spans": [spans]}), name="By script")
    reader = live.join(project.invite(), "reader")
    project.deal_batch("First", "reader", pages=1)
    here = f"projects/{project.id}/"
    (task,) = reader.post(here + "next/")["tasks"]
    suggested = reader.get(f"{here}tasks/{task['id']}/suggestions/")["spans"]
    kept = [{key: span[key] for key in ("start", "end", "label")} for span in suggested]
    reader.post(here + "annotations/", id="0" * 32, task=task["id"], spans=kept)

    assert project.spans()[["book", "annotator", "text"]].to_numpy().tolist() == [
        ["007", "reader", "NA"],
        ["007", "reader", "Helen"],
    ]
    names = project.names(label="per")
    mentions = project.mentions(q="NA", book="007")
    assert sorted(names["name"]) == ["Helen", "NA"]
    assert mentions[["book", "before", "text"]].to_numpy().tolist() == [["007", "=x said ", "NA"]]
    assert [each.dtypes.to_dict() for each in no_names] == [names.dtypes.to_dict(), mentions.dtypes.to_dict()]
    assert json.loads(site.download(here + "export/spans.jsonl", tmp_path / "spans.jsonl").read_bytes())["text"] == text


@pytest.mark.parametrize("template", ["spans", "genres"])
def test_texts_that_are_left_out_or_get_another_books_name_are_warned_of(site, template):
    project = site.create_project(f"Awkward {template}", template)
    with pytest.warns(ScansionWarning) as caught:
        job = project.add_texts(["One", " ", "One", ""])
    assert [str(each.message) for each in caught] == [
        "Texts left out, since they repeat an earlier one: 1.",
        "Empty texts left out: 2",
    ]
    assert "left to be labelled: 2." in job.notes[0]
    project.add_texts(pd.DataFrame({"text": ["Ode", "Two"], "book": [1819, None], "leaf": [1, None]}), name="gaps")
    with pytest.warns(ScansionWarning, match=r"book called 1819 already, so its new texts are in 1819-\w{6}"):
        project.add_texts({"1819": "Ode, revised"})
    pages = site.collection(f"{project.name}: texts").pages().set_index("text")
    assert pages.loc["Ode", "book"] == "1819"


def test_a_refused_label_says_that_the_project_was_made_and_a_timestamp_is_a_due_date(site):
    with pytest.raises(Refused, match=r"O is the tag .* site.project\('Tags'\)"):
        site.create_project("Tags", "spans", labels=["PER", "O"])
    project = site.project("Tags")
    project.add_texts(["Helen"])
    project.deal_batch("First", site.username, pages=1, due=pd.Timestamp("2040-03-01"))
    assert project.batches()["due"].tolist() == ["2040-03-01"]


def test_kappa_is_that_of_the_answers_and_a_machines_are_left_out(site):
    project = site.create_project("Genres", "genres")
    texts = [f"Page {number}" for number in range(8)]
    project.add_texts(texts)
    scripted = {"script-a": "PPPPRRRR", "script-b": "PPPRPRRR", "tagger": "RRRRRRRR"}
    for annotator, letters in scripted.items():
        rows = pd.DataFrame({"text": texts, "label": [{"P": "POETRY", "R": "PROSE"}[each] for each in letters]})
        project.import_answers(rows, made_by="machine" if annotator == "tagger" else "people", annotator=annotator)

    both = project.answers().pivot(index=["book", "leaf"], columns="annotator", values="label")
    kappa = project.agreement().set_index("measure").loc["cohen"]
    assert list(both) == ["script-a", "script-b"]
    assert kappa["value"] == pytest.approx(cohen_kappa_score(both["script-a"].tolist(), both["script-b"].tolist()))
    assert np.isnan(kappa["low"])
    assert "book" in kappa["note"]
    for by, groups in {"label": {"POETRY", "PROSE"}, "book": {"texts"}}.items():
        assert set(project.agreement(by)[by]) == groups
    assert len(project.gold()) == 6


def test_the_manuals_examples_run_as_they_are_printed(live, tmp_path, monkeypatch):
    files.write(tmp_path, {"books/odes.txt": f"THE MILL\n\n{MILL}", "walden.txt": "Thoreau walked to Concord."})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCANSION_SITE", live.url)
    monkeypatch.setenv("SCANSION_TOKEN", live.token)
    for page in ("docs/how-to/use-python.md", "client/README.md"):
        made = {}
        exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), made)
        assert made["project"].batches()["left"].tolist() == [2]


def test_the_notebook_runs_in_a_new_environment_that_has_only_the_client(live, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not re.match("PYTHON|DJANGO_|JUPYTER", name)}
    environment |= {"SCANSION_SITE": live.url, "SCANSION_TOKEN": live.token}
    environment |= {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter"), "IPYTHONDIR": str(tmp_path / "ipython")}
    environment["PATH"] = f"{tmp_path}/env/bin{os.pathsep}{environment['PATH']}"

    def run(*command):
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    # uv installs in a few seconds what takes pip a minute.
    uv = find_uv_bin()
    run(uv, "venv", "--python", sys.executable, "env")
    pins = [f"--constraint={path}" for path in PINS]
    run(uv, "pip", "install", "--python=env", "--reinstall-package=scansion-client", *pins, f"{ROOT}/client[notebook]")
    installed = {each["name"] for each in json.loads(run(uv, "pip", "list", "--python=env", "--format=json"))}
    assert not installed & {"scansion", "django", "torch"}
    assert list(tmp_path.glob("env/lib/*/site-packages/scansion_client/py.typed"))

    run("jupyter-execute", NOTEBOOK, "--output", tmp_path / "ran.ipynb")

    assert not any(cell.get("outputs") for cell in json.loads(NOTEBOOK.read_text())["cells"])
    ran = (tmp_path / "ran.ipynb").read_text()
    outputs = [output for cell in json.loads(ran)["cells"] for output in cell.get("outputs", [])]
    printed = "".join("".join(output.get("text", "")) for output in outputs)
    assert 0 < float(re.search(r"kappa is (\S+),", printed)[1]) < 1
    assert "Warning" not in printed
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert live.token not in ran
