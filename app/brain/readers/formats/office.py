"""Converts an office document to Markdown, with the parts that anydoc would leave out."""

import html
import io
import re
from collections.abc import Iterator
from zipfile import ZipFile, is_zipfile

import anydoc

from brain.readers.faults import UNPACKED_MEGABYTES, FileFault, PermanentFailure
from brain.readers.formats import FileText, Source

# The parts of a Word, Excel, PowerPoint or OpenDocument file that stand beside its text,
# by their heading: the files that hold them, and the elements.
_ASIDES = {
    "Comments": (
        r"(word|xl|ppt)/(comments/)?(comments?\d*|modernComment\w*)\.xml|content\.xml",
        ("comment", "cm", "annotation"),
    ),
    "Headers and footers": (
        r"word/(header|footer)\d*\.xml|styles\.xml",
        ("hdr", "ftr", "header", "footer"),
    ),
    "Words in charts and drawings": (
        r"\w+/(charts/chart|diagrams/data)\d*\.xml|xl/drawings/\w+\.xml",
        ("p",),
    ),
}
_SHEETS = re.compile(r"xl/(workbook|worksheets/\w+)\.xml")
_SHEET_LINKS = re.compile(r"xl/worksheets/_rels/\w+\.xml\.rels")
_ADDRESS = re.compile(r'Target="((?:https?|mailto):[^"\s]+)"')
_HIDING = re.compile(
    rb"(<(?:\w+:)?(?:row|col|sheet)\b[^<>]*?)"
    rb"""\s(?:hidden=["'](?:1|true)["']|state=["'](?:hidden|veryHidden)["'])"""
)
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')
_PICTURES = re.compile(
    r"(?i)(?!docProps|Thumbnails).*\.(jpe?g|png|gif|tiff?|emf|wmf)|.*/embeddings/.+"
)
_BINARY = "Comments, headers, pictures and hidden cells of this format may be missing here."


def read(source: Source) -> FileText:
    content, more = source.content, [f"({_BINARY})"]
    # An old binary document may have a zip inside it.
    if content.startswith(b"PK") and is_zipfile(io.BytesIO(content)):
        archive = ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > UNPACKED_MEGABYTES << 20:
            raise PermanentFailure(FileFault.EXPANDS)
        shown = _with_nothing_hidden(archive)
        content, more = shown or content, [*_asides(archive), *_remarks(archive, bool(shown))]
    text = _converted(content).strip()
    return FileText.unpaged("\n\n".join([text, *more]) if text else "")


def _converted(content: bytes) -> str:
    try:
        # OCR is off, because anydoc would upload the document for it.
        return anydoc.to_markdown_bytes(content, ocr="reject")
    except anydoc.EncryptedError:
        raise PermanentFailure(FileFault.LOCKED) from None
    except anydoc.ResourceLimitError:
        raise PermanentFailure(FileFault.TOO_COSTLY) from None
    except anydoc.ConvertError:
        raise PermanentFailure(FileFault.UNREADABLE) from None


def _with_nothing_hidden(archive: ZipFile) -> bytes | None:
    """Return a workbook with its hidden rows, columns and sheets shown, if it has any."""
    sheets = {name: archive.read(name) for name in filter(_SHEETS.fullmatch, archive.namelist())}
    if not any(b"idden" in xml and _HIDING.search(xml) for xml in sheets.values()):
        return None
    with ZipFile(buffer := io.BytesIO(), "w") as shown:
        for name in archive.namelist():
            shown.writestr(
                name, _HIDING.sub(rb"\1", sheets[name]) if name in sheets else archive.read(name)
            )
    return buffer.getvalue()


def _asides(archive: ZipFile) -> Iterator[str]:
    for heading, (files, elements) in _ASIDES.items():
        names = (name for name in archive.namelist() if re.fullmatch(files, name))
        if items := dict.fromkeys(
            i for name in names for i in _items(archive.read(name), elements)
        ):
            yield f"## {heading}\n\n" + "\n".join(f"- {item}" for item in items)
    # A cell shows only the words of its link.
    links = (archive.read(name) for name in archive.namelist() if _SHEET_LINKS.fullmatch(name))
    if addresses := dict.fromkeys(a for xml in links for a in _ADDRESS.findall(xml.decode())):
        yield "## Links\n\n" + "\n".join(f"- {html.unescape(each)}" for each in addresses)


def _items(xml: bytes, elements: tuple[str, ...]) -> Iterator[str]:
    """Yield the words of each of these elements, after its cell or author if it names one."""
    from lxml import etree  # Slow to import, and most documents have no such part.

    for element in etree.fromstring(xml).iter(*(f"{{*}}{name}" for name in elements)):
        for paragraph in element.iter("{*}p", "{*}tab", "{*}br", "{*}creator", "{*}date"):
            paragraph.tail = " "
        etree.strip_elements(element, "{*}instrText", with_tail=False)
        labels = [v for k, v in element.items() if k.rpartition("}")[2] in ("ref", "author")]
        if words := " ".join("".join(element.itertext()).split()):
            yield ": ".join([*labels, words])


def _remarks(archive: ZipFile, had_hidden: bool) -> Iterator[str]:
    names = archive.namelist()
    if had_hidden:
        yield "(Some of these rows, columns or sheets are hidden or filtered out in the file.)"
    if "xl/workbook.bin" in names:
        yield f"({_BINARY})"
    if count := sum(1 for name in names if _PICTURES.fullmatch(name)):
        yield f"(Not included: pictures and embedded files, {count} in all.)"
    sheets = (archive.read(name) for name in names if _SHEETS.fullmatch(name))
    if any(b"</f>" in xml and _UNCALCULATED.search(xml) for xml in sheets):
        yield "(Formulas whose results were not saved in the file show as empty cells.)"
