import ctypes
import io
import random
from email.message import EmailMessage

import docx
import openpyxl
import pypdfium2
import pytest
from PIL import Image, ImageOps
from pypdfium2 import raw

from brain.readers import formats
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure
from brain.readers.formats import Source, mail, pdf, picture
from brain.text.encodings import decoded
from tests.capture import samples

LANGUAGES = "eng+rus+tur+uzb+uzb_cyrl"
ENGLISH = "CORNER HARDWARE\nPaint roller   8.50\nMasking tape   3.20\nTOTAL         11.70"
RUSSIAN = "Кассовый чек 4821\nСАХАР         74.00\nСметана      112.00\nИТОГО        186.00"


def read(name, content, ocr=LANGUAGES):
    return formats.read(Source(name, content, ocr=ocr))


def markdown(name, content):
    return formats.markdown(Source(name, content))


def fault_of(name, content, ocr=LANGUAGES):
    with pytest.raises(PermanentFailure) as refusal:
        read(name, content, ocr)
    return refusal.value.fault


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        (
            "Дата;Сумма\n01.02.2027;450;Аптека\n",
            "utf-8 utf-8-sig utf-16 utf-16-le cp1251 koi8-r cp866",
        ),
        ("Tarih;Açıklama\n01.02.2027;Şişli eczanesi\n", "cp1254 utf-16-be utf-32"),
        ("item,price\nTea,£3\nCake,£4\n", "cp1252"),
        ("Call José about the “résumé” – €5", "cp1252"),
        ("Zadzwoń do Łukasza w środę", "cp1250"),
        ("名前,年齢,住所\n佐藤太郎,30,東京\n", "cp932"),
        ("\x1b[31mfailed\x1b[0m", "ascii"),
        ("plain words " * 30_000 + "и в конце по-русски несколько слов", "utf-8 cp1251"),
    ],
    ids=range(8),
)
def test_text_is_read_in_its_encoding(text, encodings):
    for encoding in encodings.split():
        assert decoded(text.encode(encoding)).text == text, encoding


def test_a_damaged_byte_costs_only_itself_and_binary_is_no_text():
    assert decoded("Позвонить маме".encode() + b"\xff").text == "Позвонить маме\ufffd"
    noise = random.Random(1).randbytes(2000)
    for content in (
        samples.PICTURE,
        samples.word("a"),
        b"%PDF-1.4\n1 0 obj",
        noise,
        b"ab " * 999 + b"\0",
    ):
        assert decoded(content) is None


@pytest.mark.parametrize(
    ("text", "degrees", "words"),
    [
        (ENGLISH, 12, ["Paint roller 8.50", "Masking"]),
        (RUSSIAN, -12, ["САХАР 74.00", "Сметана"]),
        ("Аптека\nТОВАР  12.50\nкарта  12.50\nКАССА Samsung", 4, ["ТОВАР", "карта", "Samsung"]),
        (RUSSIAN, 94, ["Сметана"]),
        (
            "Büyükdere Caddesi\nÖksürük şurubu 120,50\nXaridingiz uchun rahmat",
            25,
            ["şurubu", "rahmat"],
        ),
    ],
    ids=["Latin", "Cyrillic", "lookalikes", "on its side", "Turkish and Uzbek"],
)
def test_a_tilted_receipt_is_read(text, degrees, words):
    [page] = read("a.jpg", samples.picture(samples.receipt(text, degrees))).pages
    assert [word for word in words if word not in page.text] == []


def test_light_print_is_read_and_a_picture_with_none_gives_no_words():
    dark = samples.picture(ImageOps.invert(samples.receipt(ENGLISH)), "PNG")
    assert "Masking" in read("a.png", dark).pages[0].text
    gravel = Image.frombytes("L", (300, 200), random.Random(1).randbytes(60_000))
    assert fault_of("a.jpg", samples.picture(gravel.resize((900, 600)))) is FileFault.NO_TEXT


def test_a_language_that_is_not_installed_is_named_as_the_cause():
    content = samples.picture(samples.receipt(ENGLISH))
    assert fault_of("a.jpg", content, "eng+klingon") is FileFault.NO_OCR


@pytest.mark.parametrize(("name", "save"), [("a.jpg", samples.picture), ("a.pdf", samples.pdf)])
def test_a_file_is_read_again_if_tesseract_was_killed(name, save, tmp_path, monkeypatch):
    content = save(samples.receipt(ENGLISH))
    (tmp_path / "tesseract").write_text("#!/bin/sh\nkill -KILL $$\n")
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TransientFailure):
        read(name, content)


def test_a_heic_becomes_a_jpeg():
    jpeg = picture.as_jpeg(samples.picture(Image.new("RGB", (64, 48), "orange"), "HEIF"))
    assert (Image.open(io.BytesIO(jpeg)).format, Image.open(io.BytesIO(jpeg)).size) == (
        "JPEG",
        (64, 48),
    )


def test_scanned_pages_are_read_among_others_up_to_a_limit(monkeypatch):
    document = pypdfium2.PdfDocument(samples.pdf("Lease", *[samples.receipt(ENGLISH, 3)] * 2))
    samples.write_on(document[1], "Scanned with a phone")
    document.save(content := io.BytesIO())
    monkeypatch.setattr(pdf, "MAX_SCANNED_PAGES", 1)
    pages, fault = read("a.pdf", content.getvalue())
    assert ([page.number for page in pages], fault) == ([1, 2], FileFault.LONG_SCAN)
    assert "Masking" in pages[1].text
    assert read("a.pdf", content.getvalue(), "off").fault is FileFault.NO_OCR


def test_a_pdfs_comments_are_read():
    document = pypdfium2.PdfDocument(samples.pdf("Lease"))
    note = raw.FPDFPage_CreateAnnot(page := document[0], raw.FPDF_ANNOT_TEXT)
    words = "Не подписывать\0".encode("utf-16-le")
    raw.FPDFAnnot_SetStringValue(note, b"Contents", ctypes.cast(words, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(note)
    page.close()
    document.save(content := io.BytesIO())
    assert read("a.pdf", content.getvalue()).pages == [(1, "Lease\nНе подписывать")]


def test_a_documents_comments_and_headers_are_kept_and_its_pictures_counted():
    document = docx.Document()
    lease = document.add_paragraph("The lease")
    document.add_comment(lease.runs, text="Do not sign\nthis yet", author="Dana")
    document.sections[0].footer.paragraphs[0].text = "Ref 4821"
    document.add_picture(io.BytesIO(samples.PICTURE))
    document.save(content := io.BytesIO())
    assert markdown("a.docx", content.getvalue()).endswith(
        "## Comments\n\n- Dana: Do not sign this yet\n\n## Headers and footers\n\n- Ref 4821\n\n"
        "(Not included: pictures and embedded files, 1 in all.)"
    )


def test_what_a_workbook_hides_is_kept():
    book = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Tea", 3], ["Cake", 4], ["Sum", "=B2+B3"]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.active["A2"].comment = openpyxl.comments.Comment("Green", "Dana")
    book.create_sheet("Old").append(["Scones"])
    book["Old"].sheet_state = "hidden"
    book.save(content := io.BytesIO())
    text = markdown("a.xlsx", content.getvalue())
    wanted = ("| Cake | 4 |", "Scones", "- A2: Green", "hidden or filtered", "Formulas whose")
    assert [part for part in wanted if part not in text] == []


def test_a_format_whose_comments_cannot_be_read_says_so():
    assert markdown("a.rtf", rb"{\rtf1 Body{\*\annotation Wait}\par}").endswith("missing here.)")


def test_a_mail_is_read_with_its_attachments():
    inner = samples.mail("Оплатите до пятницы", "koi8-r", Scan_pdf=samples.pdf("Boiler invoice"))
    html = "<style>p{}</style><p>See <a href='https://a.test/x'>this</a></p><p>and pay</p>"
    content = samples.mail(
        html, subtype="html", Offer_docx=samples.word("Thirty days"), Old_eml=inner
    )
    [page], fault = read("a.eml", content)
    wanted = ("# Счёт за январь", "- From: Дана", "See this (https://a.test/x)\nand pay")
    wanted += ("Thirty days", "Оплатите до пятницы", "Boiler invoice")
    assert ([part for part in wanted if part not in page.text], fault) == ([], None)
    assert read("a.eml", samples.mail("Hi", Cut_pdf=b"%PDF")).fault is FileFault.UNREADABLE


def test_a_mail_shows_one_of_its_alternatives_and_a_forward_is_an_attachment():
    message, forwarded = EmailMessage(), EmailMessage()
    message["Subject"], forwarded["Subject"] = "Offer", "Earlier"
    message.set_content("Open this in a browser")
    message.add_alternative("<p>Half price</p>", subtype="html")
    message.add_attachment(forwarded)
    text, [attached] = mail.parse(message.as_bytes())
    assert text == "# Offer\n\n- Attachments: Forwarded.eml\n\nHalf price"
    assert b"Subject: Earlier" in attached.content


@pytest.mark.parametrize("end", [b"\r\n", b"\r", b"  \n"])
def test_contacts_are_read(end):
    assert markdown("a.vcf", samples.CONTACTS.replace(b"\r\n", end)) == (
        "## Петров\n\n- Phone (cell): +7 900 555 01 01\n- Photo (jpeg): (not included)\n\n"
        "## Ngozi Okafor\n\n- Name: Okafor, Ngozi\n- Company: Acme, Inc, Sales\n"
        "- Phone (boat): +44 20 7946 0000\n- Note: Met in Lagos, twice"
    )


@pytest.mark.parametrize(
    "suffix", ["pdf", "docx", "jpg", "heic", "eml", "vcf", "ics", "csv", "html"]
)
def test_noise_is_refused_as_damaged(suffix):
    assert fault_of(f"a.{suffix}", random.Random(2).randbytes(3000)) is FileFault.UNREADABLE


def test_a_drawing_gives_its_labels():
    svg = b"<svg><style>.a{}</style><text>Pump</text><text>Valve <tspan>two</tspan></text></svg>"
    assert markdown("plan.svg", svg) == "Pump\nValve two"


def test_a_cell_keeps_the_address_of_its_link():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].hyperlink = "Offer", "https://a.test/offer?n=1&m=2"
    book.save(saved := io.BytesIO())
    assert markdown("a.xlsx", saved.getvalue()).endswith("- https://a.test/offer?n=1&m=2")
