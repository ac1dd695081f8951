"""Documents and pages as their usual programs would make them."""

import ctypes
import io
import os
import ssl
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
import pypdfium2
from PIL import Image

from tests.fakes.server import Fake, Response

HTML = {"Content-Type": "text/html; charset=utf-8"}


def _saved(document, *options):
    buffer = io.BytesIO()
    document.save(buffer, *options)
    return buffer.getvalue()


PICTURE = _saved(Image.new("RGB", (32, 32), "orange"), "JPEG")


def word(text):
    document = docx.Document()
    document.add_heading("Договор", 1)
    document.add_paragraph(text, style="List Bullet")
    return _saved(document)


def workbook(text):
    book = openpyxl.Workbook()
    book.active.append([text, 3.5, date(2027, 1, 8)])
    return _saved(book)


def ledger(rows):
    book = openpyxl.Workbook()
    for number in range(rows):
        book.active.append([f"Order {number}", date(2027, 1, 8), *range(number, number + 8)])
    return _saved(book)


def padded(document, size):
    """An office document that a picture brings up to this size."""
    buffer = io.BytesIO(document)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("media/image1.jpeg", os.urandom(size - len(document)))
    return buffer.getvalue()


def slides(text):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = text
    return _saved(deck)


def pdf(*pages):
    """A PDF with these pages. Each is ASCII text, or a picture as a scanner would save it."""
    document = pypdfium2.PdfDocument.new()
    for content in pages:
        if isinstance(content, Image.Image):
            scan = io.BytesIO()
            content.save(scan, "PDF", resolution=200)
            document.import_pages(pypdfium2.PdfDocument(scan))
        else:
            write_on(document.new_page(595, 842), content)
    return _saved(document)


def write_on(page, text):
    raw = pypdfium2.raw
    for number, line in enumerate(text.splitlines()):
        run = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica", 10)
        units = f"{line}\0".encode("utf-16-le")
        raw.FPDFText_SetText(run, ctypes.cast(units, raw.FPDF_WIDESTRING))
        raw.FPDFPageObj_Transform(run, 1, 0, 0, 1, 40, page.get_height() - 20 - 14 * number)
        raw.FPDFPage_InsertObject(page, run)
    page.gen_content()


def swelling(megabytes):
    """A small docx with a part that unpacks to this size."""
    buffer = io.BytesIO(word("small"))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/footnotes.xml", bytes(megabytes << 20))
    return buffer.getvalue()


def article(sentence):
    body = "".join(f"<p>{sentence} This is paragraph {n} of the story.</p>" for n in range(8))
    return (
        "<html><head><title>Bees in winter</title></head><body><nav><a href='/'>Menu</a></nav>"
        f"<article>{body}<p>More is in <a href='/hive'>the next part</a> of it.</p></article>"
        "</body></html>"
    )


class Site(Fake):
    def __init__(self):
        super().__init__()
        self.pages, self.requests = {}, []

    def secure(self, pem):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pem)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

    def answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, Response(b"", 404))
        return page() if callable(page) else page
