"""A small library of poems, and a sentence model that knows a few words."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from jobs.models import Job
from poems.models import Poem
from poems.storing import store_poems, store_reprints
from poetry_model.finder.poems import FoundPoem, Part
from retrieval.indexes.job_kinds import request_reindexing
from tests.support.team import Team, add_book, run_jobs

POEMS = {
    "grief": "My sorrow is a winter rain\nAnd sorrow comes with tears again",
    "weeping": "Her tears fell cold upon the grave\nAnd grief was all the winter gave",
    "ferry": "The ferry crossed the silver sea\nAnd brought no sorrow home to me",
    "sailor": "A sailor loved the ocean wave\nHis ship was bold, his heart was brave",
    "lament": "Mourn, mourn, the lamp is low\nWe feel our woe",
    "price": "Sorrow's patent soap, a shilling\nSold by grocers, post free",
}
MEANINGS = ["sorrow tears grief grave mourn woe", "sea ferry sailor ocean wave ship", "soap shilling grocers"]


def add_poems(identifier, texts, collection="Books", **about):
    """Add a book with a page for each text. Each page is stored as one poem, whatever the finder would say."""
    stored = add_book(identifier, texts, collection=collection)
    book = stored.books.get(identifier=identifier)
    stored.books.filter(pk=book.pk).update(**about)
    Job.objects.filter(kind="find_poems").delete()
    found = [FoundPoem("", text, 1, False, [Part(n, [*range(text.count("\n") + 1)])]) for n, text in enumerate(texts)]
    store_poems(book.pk, list(book.pages.order_by("index").values_list("pk", flat=True)), found, "a test")
    request_reindexing(stored.pk, "poems")
    run_jobs()
    return stored


def mark_reprints(*poems):
    """Each is a book's identifier and a poem's number."""
    ids = [Poem.objects.get(book__identifier=book, number=number).pk for book, number in poems]
    store_reprints(dict.fromkeys(ids, ids[0]), max(ids))


def tiny_encoder(folder):
    """Each word's vector is the axis of its meaning."""
    known = [(word, axis) for axis, words in enumerate(MEANINGS, 1) for word in words.split()]
    table = np.eye(len(MEANINGS) + 1, dtype=np.float32)[[0, *(axis for _, axis in known)]]
    table[0] /= 50
    tokenizer = Tokenizer(models.WordLevel({"?": 0} | {word: n for n, (word, _) in enumerate(known, 1)}, "?"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("? $A", special_tokens=[("?", 0)])
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["vectors"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [1, None, table.shape[1]])],
        [numpy_helper.from_array(table, "table")],
    )
    (folder / "onnx").mkdir(parents=True)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    (folder / "onnx/model_quantized.onnx").write_bytes(model.SerializeToString())
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


class Jury(Team):
    """The team of a relevance project."""

    def __init__(self, admin, **settings):
        super().__init__(admin, **{"template": "relevance", "overlap_share": 1} | settings)

    def pool(self, queries, *rankers):
        self.send("queries/", queries)
        self.admin.post(self.path + "pool/", methods=[{"ranker": name} for name in rankers])
        run_jobs()

    def send(self, route, content, expect=200):
        reply = self.admin.client.post(f"/api/{self.path}{route}", content, content_type="application/octet-stream")
        assert reply.status_code == expect, reply.content
        return reply.json()

    def judge(self, member, grade_of):
        """Judge all the member's tasks. `grade_of` takes the query, and the passages' names in POEMS."""
        names = {text: name for name, text in POEMS.items()}
        done = []
        while held := self.held_tasks(member):
            task = held[0]
            done.append(task)
            passages = (names[each["text"]] for each in task["candidate"]["passages"])
            self.answer(member, task, grade_of(task["candidate"]["query"], *passages))
        return done

    def file(self, name):
        return self.admin.download(f"{self.path}export/{name}").decode()
