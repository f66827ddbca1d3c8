from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import slugify

from formats.languages import ENGLISH
from formats.ocr.plain_layout import lay_out_within
from formats.page import PageText
from formats.remote_images import RemoteImage
from formats.tokens import Token


class Collection(models.Model):
    name = models.CharField(max_length=120)
    readers = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="+", help_text="Kept in step with the projects that use it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name"], name="one_collection_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def file_stem(self) -> str:
        """What the names of its downloads begin with."""
        return slugify(self.name) or "collection"

    @property
    def job_subject(self) -> str:
        return f"collection:{self.pk}"


class Book(models.Model):
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="books")
    identifier = models.CharField(max_length=255)
    title = models.TextField(blank=True)
    creator = models.TextField(blank=True)
    year = models.SmallIntegerField(null=True)
    subject = models.TextField(blank=True)
    language = models.CharField(max_length=2, blank=True, default="", help_text="From its metadata.")
    text_language = models.CharField(  # noqa: DJ001 - null and blank differ
        max_length=2, null=True, help_text="Null until its text has been read, and blank if that did not tell."
    )
    credit = models.TextField(blank=True, default="", help_text="The words in which its holder asks to be credited.")
    rights = models.TextField(blank=True, default="", help_text="Its licence or rights statement, often an address.")
    page_count = models.PositiveIntegerField()
    scan_count = models.PositiveIntegerField(help_text="Pages whose image is in storage, or at a IIIF library.")
    archive_id = models.CharField(max_length=100, blank=True, help_text="Where other pages' images are fetched.")
    manifest = models.TextField(blank=True, default="", help_text="The address of the IIIF manifest that it came from.")
    source_digest = models.CharField(max_length=64, help_text="Of the files that it was last imported from.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "identifier"], name="one_book_per_identifier")]

    def __str__(self) -> str:
        return self.title or self.identifier

    def count_scans(self) -> int:
        return self.pages.exclude(scan="", remote_image__isnull=True).count()

    @property
    def read_as(self) -> str:
        """The language whose stems and stop words it gets."""
        return self.language or self.text_language or ENGLISH


class NumberSource(models.TextChoices):
    FILES = "files"
    INFERRED = "inferred"
    CORRECTED = "corrected"


class Page(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="pages", db_index=False)
    index = models.PositiveIntegerField(help_text="Its place in the book, from 0.")
    leaf = models.PositiveIntegerField(help_text="Its number in the scanner's files, which may have gaps.")
    printed_number = models.CharField(max_length=40, blank=True, default="", help_text="Such as 43 or xii.")
    number_source = models.CharField(max_length=10, blank=True, default="", choices=NumberSource)
    name = models.CharField(max_length=255, blank=True, help_text="Of its own file, where it had one.")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    scan = models.CharField(max_length=255, blank=True, help_text="The image's name in storage.")
    canvas = models.TextField(blank=True, default="", help_text="The id of its IIIF canvas, whose size the page has.")
    canvas_label = models.CharField(max_length=255, blank=True, default="", help_text="Such as p. 43 or Frontispiece.")
    remote_image = models.JSONField(null=True, help_text="The fields of a RemoteImage, if a library has its image.")
    text = models.TextField(blank=True)
    text_version = models.PositiveIntegerField(default=0, help_text="Of its text, layout and tokens. 0 is as imported.")
    text_offset = models.PositiveBigIntegerField(
        null=True, help_text="Where it starts in its plain-text file. Such a page's boxes are made up."
    )
    document_digest = models.CharField(max_length=64, blank=True, help_text="Of the annotated text that it is part of.")
    tokens = models.JSONField(null=True, help_text="Starts and ends, if its file brought its own.")
    layout = models.BinaryField(help_text="Word offsets, word boxes and line starts, packed.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["book", "index"], name="one_page_per_index"),
            models.UniqueConstraint(fields=["book", "leaf"], name="one_page_per_leaf"),
        ]
        indexes = [
            models.Index(fields=["document_digest"], condition=models.Q(document_digest__gt=""), name="pages_of_a_text")
        ]

    def __str__(self) -> str:
        return f"leaf {self.leaf} of book {self.book_id}"

    @property
    def has_scan(self) -> bool:
        return bool(self.scan or self.remote_image or self.book.archive_id)

    @property
    def library_image(self) -> RemoteImage | None:
        return RemoteImage(**self.remote_image) if self.remote_image else None

    @property
    def own_tokens(self) -> list[Token] | None:
        return [(start, end) for start, end in self.tokens] if self.tokens else None

    def with_layout(self) -> PageText:
        if not self.layout:
            return lay_out_within(self.text, self.height)
        return PageText.unpack(self.text, self.width, self.height, bytes(self.layout))


class Pagination(models.Model):
    """A book's printed page numbers before any correction. A book with none may have no row."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="pagination")
    stated = models.JSONField(help_text="For each page, the number that the book's files give, or an empty string.")
    inferred = models.JSONField(help_text="For each page, the number that its running numbers give.")

    def __str__(self) -> str:
        return f"the page numbers of book {self.pk}"


class NumberCorrection(models.Model):
    """The printed numbers that a person gave a run of pages. A newer one outranks an older, and an undo deletes it."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="number_corrections")
    operation = models.ForeignKey("operations.Operation", models.CASCADE, related_name="+")
    first_index = models.PositiveIntegerField()
    numbers = models.JSONField(help_text="One for each page of the run. An unnumbered page has an empty string.")

    def __str__(self) -> str:
        return f"numbers from page {self.first_index} of book {self.book_id}"


class VersionSource(models.TextChoices):
    IMPORT = "import"
    CORRECTION = "correction"
    UNDO = "undo"
    NEW_OCR = "new-ocr"


class TextVersion(models.Model):
    """One version of a page's text. Rows are only ever added; the imported text gets one when it is first changed."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    source = models.CharField(max_length=10, choices=VersionSource)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    operation = models.ForeignKey("operations.Operation", models.SET_NULL, null=True, related_name="+")
    undoes = models.PositiveIntegerField(null=True, help_text="The number of the version that it takes back.")
    edits = models.JSONField(default=list, help_text="Each is a range in the version before, and a range in this one.")
    keeps_lines = models.BooleanField(default=True, help_text="Its lines are numbered as in the version before.")
    corrected_lines = models.JSONField(default=dict, help_text="By line, the ids of those whose corrections stand.")
    text = models.TextField(blank=True)
    ocr_text = models.TextField(blank=True, help_text="For new OCR: its text, before corrections were put into it.")
    tokens = models.JSONField(null=True)
    layout = models.BinaryField()
    width = models.PositiveIntegerField(help_text="Of the page, in the units of this layout.")
    height = models.PositiveIntegerField()
    text_offset = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number} of page {self.page_id}"


class UploadedFile(models.Model):
    """A file that waits in storage for its import. Its stored name is generated, never the sender's."""

    upload = models.UUIDField()
    path = models.CharField(max_length=1000)
    stored_name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "path"], name="one_file_per_uploaded_path")]

    def __str__(self) -> str:
        return self.path
