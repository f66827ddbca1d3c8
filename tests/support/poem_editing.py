"""A small anthology whose roles a test chooses, and the poem editor driven through the API."""

from jobs.models import Job
from poems.corrections.finder_roles import found_rows, store_found_roles
from poetry_model.finder.roles import VERSE_ROLES, BookRoles, Role
from tests.support.poems import FERRY, ORCHARD
from tests.support.team import add_book, page_of

_FERRY = FERRY.split("\n")
_ORCHARD = ORCHARD.split("\n")
_SAILOR = ["A sailor loved the ocean wave,", "His ship was b0ld, his h#art w4s br@ve."]
PAGES = [
    ["THE FERRY", *_FERRY[:4], "THE ORCHARD", *_ORCHARD[:2]],
    ["12 POEMS", *_ORCHARD[2:6]],
    ["POEMS 13", *_SAILOR, "EVENING", *_ORCHARD[6:]],
    ["A MISSED SONG", *_FERRY[4:6]],
]
ROLES = ["tpvfvtpv", "rvvvv", "rpvtpv", "ooo"]
_LETTERS = dict(zip("tpfvwarno", Role, strict=True))


def roles_of(letters):
    return [_LETTERS[letter] for letter in letters]


def find(book, letters):
    """Store roles as if a finder had given them."""
    roles = [roles_of(page) for page in letters]
    scores = [[float(role in VERSE_ROLES) for role in page] for page in roles]
    rows = found_rows(list(book.pages.order_by("index")), BookRoles(roles, [0.0] * len(roles), scores))
    store_found_roles(book.pk, rows, "a test", "")


def add_anthology():
    book = add_book("anthology", ["\n".join(lines) for lines in PAGES]).books.get(identifier="anthology")
    Job.objects.filter(kind="find_poems").delete()
    find(book, ROLES)
    return book


def ocr_fields(text):
    page = page_of(text)
    return {"text": page.text, "layout": page.pack_layout(), "width": page.width, "height": page.height}


class Editor:
    """One tab of the editor. Like the browser, it sends what it last saw."""

    def __init__(self, member, book):
        self.member = member
        self.book = book
        self.route = f"books/{book.pk}/poem-editor/"
        self.state = None

    @property
    def poem(self):
        return self.state["poem"]

    def open(self, page, line, **query):
        self.state = self.member.get(self.route, page=page, line=line, **query)
        return self

    def do(self, action, expect=None, **fields):
        seen = {"page": self.state["page"]["index"], "text_version": self.state["page"]["text_version"]}
        if self.poem:
            seen |= {"poem": self.poem["stamp"], "stay_on": self.poem["first"]}
        reply = self.member.post(self.route, expect, action=action, **seen | fields)
        if not expect:
            self.state = reply
        return self

    def roles(self, by_line, expect=None):
        changes = [{"line": line, "was": self.state["roles"][line], "role": role} for line, role in by_line.items()]
        return self.do("roles", expect, changes=changes)

    def undo(self, expect=None):
        return self.do("undo", expect, correction=self.state["own_latest"]["id"])

    def listed(self, **filters):
        poems = self.member.get(f"collections/{self.book.collection_id}/poems/", **filters)["poems"]
        return [poem["number"] for poem in poems]
