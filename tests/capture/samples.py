"""Documents and pages as their usual programs would make them."""

import ctypes
import io
import os
import ssl
import zipfile
from datetime import date
from email.message import EmailMessage

import docx
import openpyxl
import pillow_heif
import pptx
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from tests.fakes.server import Fake, Response

MONO = "DejaVuSansMono.ttf"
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


def receipt(text, degrees=0):
    """A photo of a paper that lies askew on a dark table, with one side in shadow."""
    paper, font = Image.new("L", (900, 700), 235), ImageFont.truetype(MONO, 44)
    ImageDraw.Draw(paper).multiline_text((60, 70), text, fill=50, font=font, spacing=28)
    turned = paper.convert("LA").rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    photo = Image.new("L", (1280, 1280), 70)
    photo.paste(turned.convert("L"), (60, 60), turned.getchannel("A"))
    light = Image.linear_gradient("L").point(lambda level: 140 + level * 0.45).resize(photo.size)
    return ImageChops.multiply(photo.filter(ImageFilter.GaussianBlur(1)), light).convert("RGB")


def picture(image, format="JPEG"):
    pillow_heif.register_heif_opener()
    return _saved(image, format)


def mail(text, charset="utf-8", subtype="plain", **attachments):
    """A mail in base64. Each attachment's keyword is its name, with _ for the dot."""
    message = EmailMessage()
    message["From"], message["To"] = "Дана <dana@example.com>", "me@example.com"
    message["Subject"], message["Date"] = "Счёт за январь", "Mon, 04 Jan 2027 09:00:00 +0100"
    message.set_content(text, subtype, charset, cte="base64")
    for name, content in attachments.items():
        kind = ("application", "octet-stream")
        message.add_attachment(content, *kind, filename=name.replace("_", "."))
    return message.as_bytes()


# As an Android phone exports one, and as an iPhone does.
CONTACTS = (
    b"BEGIN:VCARD\r\nVERSION:2.1\r\n"
    b"FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=D0=9F=D0=B5=D1=82=\r\n=D1=80=D0=BE=D0=B2\r\n"
    b"TEL;CELL:+7 900 555 01 01\r\nPHOTO;ENCODING=BASE64;JPEG:/9j/\r\n 4AAQ\r\n\r\nEND:VCARD\r\n"
    b"BEGIN:VCARD\r\nVERSION:3.0\r\nN:Okafor;Ngozi;;;\r\nFN:Ngozi Okafor\r\n"
    b"ORG:Acme\\, Inc;Sales\r\n"
    b"item1.TEL:+44 20 7946 0000\r\nitem1.X-ABLabel:_$!<Boat>!$_\r\nNOTE:Met in Lagos, twice\r\n"
    b"END:VCARD\r\n"
)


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
