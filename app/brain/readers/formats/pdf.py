"""Reads a PDF, page by page: its text, comments and filled-in fields, and any scanned page."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from brain.readers.faults import MAX_SCANNED_PAGES, FileFault, PermanentFailure
from brain.readers.formats import FileText, Page, Source

# A scan may have a little text on it, such as the scanner's stamp.
STAMP_MAX_CHARS = 200
SCAN_PIXELS = 4_000_000


def read(source: Source) -> FileText:
    try:
        document = pypdfium2.PdfDocument(source.content)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise PermanentFailure(FileFault.LOCKED if is_locked else FileFault.UNREADABLE) from None
    pages, fault, scans = [], None, 0
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as page:
                text = _text(page)
                if _is_scanned(page, text):
                    scans += 1
                    try:
                        text = _with_scan(page, text, source.ocr, scans)
                    except PermanentFailure as failure:
                        fault = failure.fault
                text = "\n".join([text, *_annotations(page)]).strip()
        except pypdfium2.PdfiumError:
            text, fault = "", FileFault.UNREADABLE
        if text:
            pages.append(Page(number, text))
    return FileText(pages, fault)


def _text(page: pypdfium2.PdfPage) -> str:
    text: str = page.get_textpage().get_text_range()
    # These mark where a word was hyphenated at the end of a line.
    return re.sub("[\x02\ufffe\r\0]", "", text).strip()


def _is_scanned(page: pypdfium2.PdfPage, text: str) -> bool:
    """Whether its words are in a picture, or are drawn as shapes."""
    if len(text) > STAMP_MAX_CHARS:
        return False
    if not text:
        return any(True for _ in page.get_objects())
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 5)


def _with_scan(page: pypdfium2.PdfPage, text: str, languages: str, scans: int) -> str:
    if languages == "off":
        raise PermanentFailure(FileFault.NO_OCR)
    if scans > MAX_SCANNED_PAGES:
        raise PermanentFailure(FileFault.LONG_SCAN)
    from brain.readers import ocr  # Slow to import, and most PDFs have no need of it.

    scale = (SCAN_PIXELS / (page.get_width() * page.get_height())) ** 0.5
    seen = ocr.words_in(page.render(scale=scale, grayscale=True).to_pil(), languages)
    return "\n".join([seen, *(line for line in text.splitlines() if line not in seen)])


def _annotations(page: pypdfium2.PdfPage) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
        size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
        buffer = (ctypes.c_ushort * (size // 2))()
        raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
        raw.FPDFPage_CloseAnnot(annotation)
        words = bytes(buffer)[:-2].decode("utf-16-le", errors="replace")
        if words not in ("", "Off") and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            yield words
