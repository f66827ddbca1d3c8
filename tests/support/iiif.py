"""A stand-in for a library's IIIF server, on loopback, and small manifests for it to serve."""

import json
import math
import re
import threading
from dataclasses import dataclass, field
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lxml import etree
from PIL import Image, ImageDraw, ImageFont

from tests.support import files

_IMAGE_REQUEST = re.compile(r"(.+)/(?:info\.json|full/([^/]+)/0/default\.jpg)")


@dataclass
class Reply:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    seconds: float = 0  # of silence before it
    cut: bool = False  # only half of it is sent
    sized: bool = True  # it has a Content-Length


def redirect(url):
    return Reply(status=302, headers={"Location": url})


@dataclass
class ImageService:
    """It refuses every size that its level does not have to give."""

    draw: object  # gives the picture
    size: tuple
    version: int = 3
    level: int = 1
    sizes: tuple = ()
    max_width: int = 0

    @property
    def profile(self):
        return f"level{self.level}" if self.version == 3 else f"http://iiif.io/api/image/2/level{self.level}.json"

    def info(self, url):
        info = {"@context": f"http://iiif.io/api/image/{self.version}/context.json"}
        info |= {"width": self.size[0], "height": self.size[1], "protocol": "http://iiif.io/api/image"}
        info["sizes"] = [{"width": width, "height": height} for width, height in self.sizes]
        limits = {"maxWidth": self.max_width} if self.max_width else {}
        if self.version == 3:
            return info | limits | {"id": url, "type": "ImageService3", "profile": self.profile}
        return info | {"@id": url, "profile": [self.profile, limits]}

    def image(self, asked):
        listed = {f"{width},{height if self.version == 3 else ''}": (width, height) for width, height in self.sizes}
        size = (listed | {"max" if self.version == 3 else "full": self.size}).get(asked)
        if self.level and re.fullmatch(r"\d+,", asked) and int(asked[:-1]) <= self.size[0]:
            size = int(asked[:-1]), math.floor(int(asked[:-1]) * self.size[1] / self.size[0])
        if not size or max(size) > (self.max_width or math.inf):
            return Reply(status=400)
        return Reply(files.saved(self.draw().resize(size), "JPEG"))


class Library:
    def __init__(self):
        self.replies = {}  # by path: a list, of which the last repeats
        self.services = {}  # by path
        self.paths = []  # that were asked for
        self.most_at_once = 0
        self._under_way = []
        self._ended = threading.Event()
        library = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                library._answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that gave up
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, *replies):
        """Each is a Reply, or just its body. Returns the address."""
        self.replies[path] = [each if isinstance(each, Reply) else Reply(each) for each in replies]
        return self.url + path

    def image_service(self, path, size=(2000, 3000), shade=200, picture=None, **options):
        """Returns the image, as a manifest would give it."""
        draw = (lambda: picture) if picture else partial(Image.new, "L", size, shade)
        service = self.services[path] = ImageService(draw, picture.size if picture else size, **options)
        if service.version == 3:
            about = [{"id": self.url + path, "type": "ImageService3", "profile": service.profile}]
            return {"id": f"{self.url}{path}/full/max/0/default.jpg", "type": "Image", "service": about}
        about = {"@context": "http://iiif.io/api/image/2/context.json", "@id": self.url + path}
        about["profile"] = service.profile
        return {"@id": f"{self.url}{path}/full/full/0/default.jpg", "@type": "dctypes:Image", "service": about}

    def serve_folder(self, folder):
        """Serve ../shared/data/iiif, with its addresses on this server and with made-up images."""
        for path in sorted(each for each in folder.rglob("*") if each.is_file()):
            text = path.read_text(encoding="utf-8")
            text = re.sub(r"https://iiif\.(example\.org|io/api/cookbook/recipe)", self.url, text)
            text = re.sub(r"https://iiif\.io/api/(?=(image|presentation)/[0-9.]+/example/)", f"{self.url}/", text)
            self.serve(f"/{path.relative_to(folder)}", text)
            if "manifest" in path.name:
                self._make_up_images(json.loads(text), path.parent, {})

    def _make_up_images(self, node, folder, canvas):
        if isinstance(node, dict):
            kind = node.get("type") or node.get("@type")
            canvas = node if kind in ("Canvas", "sc:Canvas") else canvas
            if canvas and kind in ("Image", "dctypes:Image"):
                self._make_up_image(node, folder, canvas)
            node = list(node.values())
        for child in node if isinstance(node, list) else ():
            self._make_up_images(child, folder, canvas)

    def _make_up_image(self, image, folder, canvas):
        size = canvas["width"], canvas["height"]
        draw = partial(printed, "A page that was made up", size)
        for link in canvas.get("rendering", []):
            draw = partial(_drawn_from_alto, folder / link["id"].rpartition("/")[2])
            size = draw().size
        if "service" in image:
            self.services[image["service"][0]["id"].removeprefix(self.url)] = ImageService(draw, size)
        else:
            self.serve((image.get("id") or image["@id"]).removeprefix(self.url), files.saved(draw(), "PNG"))

    def _reply_to(self, path):
        if replies := self.replies.get(path):
            return replies.pop(0) if len(replies) > 1 else replies[0]
        found = _IMAGE_REQUEST.fullmatch(path)
        if not found or found[1] not in self.services:
            return Reply(status=404)
        service = self.services[found[1]]
        return service.image(found[2]) if found[2] else Reply(service.info(self.url + found[1]))

    def _answer(self, handler):
        self.paths.append(handler.path)
        self._under_way.append(handler)
        self.most_at_once = max(self.most_at_once, len(self._under_way))
        reply = self._reply_to(handler.path)
        self._ended.wait(reply.seconds)
        self._under_way.remove(handler)
        body = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        body = body.encode() if isinstance(body, str) else body
        handler.send_response(reply.status)
        for name, value in ({"Content-Length": len(body)} if reply.sized else {}).items() | reply.headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body[: len(body) // 2] if reply.cut else body)


def printed(text, size):
    """A page with one line on it, a tenth of the way across and down."""
    picture = Image.new("L", size, 245)
    ImageDraw.Draw(picture).text((size[0] / 10, size[1] / 10), text, 0, ImageFont.load_default(size[0] // 18))
    return picture


@cache
def _drawn_from_alto(path):
    """In the ALTO's own size, and with none of the code that is tested."""
    page = etree.parse(path).find(".//{*}Page")
    picture = Image.new("L", (int(page.get("WIDTH")), int(page.get("HEIGHT"))), 240)
    font = ImageFont.load_default(32)
    for word in page.iter("{*}String"):
        left, top, width, height = (int(word.get(name)) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        box = font.getbbox(word.get("CONTENT"))
        ink = Image.new("L", (max(1, box[2] - box[0]), max(1, box[3] - box[1])), 240)
        ImageDraw.Draw(ink).text((-box[0], -box[1]), word.get("CONTENT"), 20, font)
        picture.paste(ink.resize((max(1, width), max(1, height))), (left, top))
    return picture


def canvas(name, image=None, label="", size=(2000, 3000), **fields):
    """Of Presentation 3."""
    address = f"https://library.example/canvas/{name}"
    painting = {"type": "Annotation", "motivation": "painting", "body": image, "target": address}
    items = [{"type": "AnnotationPage", "items": [painting]}] if image else []
    made = {"id": address, "type": "Canvas", "label": {"none": [label]}, "width": size[0], "height": size[1]}
    return made | {"items": items} | fields


def manifest(*canvases, title="Odes", **fields):
    context = {"@context": "http://iiif.io/api/presentation/3/context.json"}
    return context | {"type": "Manifest", "label": {"en": [title]}, "items": list(canvases)} | fields


def collection(*urls):
    return {"type": "Collection", "items": [{"id": url} for url in urls]}


def alto_link(url):
    return [
        {"id": url, "type": "Dataset", "format": "application/xml", "profile": "http://www.loc.gov/standards/alto/"}
    ]


def transcription(text, xywh="", on="https://library.example/canvas/1", **fields):
    body = {"type": "TextualBody", "value": text}
    target = f"{on}#xywh={xywh}" if xywh else on
    return {"type": "Annotation", "motivation": "supplementing", "body": body, "target": target} | fields


def annotation_page(*annotations, **fields):
    return {"type": "AnnotationPage", "items": list(annotations)} | fields
