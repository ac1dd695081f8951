"""Reads a PDF, page by page."""

import pypdfium2

from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.formats import FileText, Page, Source


def read(source: Source) -> FileText:
    try:
        document = pypdfium2.PdfDocument(source.content)
        texts = [page.get_textpage().get_text_bounded() for page in document]
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise PermanentFailure(FileFault.LOCKED if is_locked else FileFault.UNREADABLE) from None
    return FileText([Page(number, text) for number, text in enumerate(texts, 1) if text.strip()])
