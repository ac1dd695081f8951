"""Reads the words in a photo, a screenshot or a scan, and makes a JPEG of one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import pillow_heif
from PIL import Image, ImageOps, ImageSequence

from brain.readers.faults import MAX_SCANNED_PAGES, FileFault, PermanentFailure
from brain.readers.formats import FileText, Page, Source

# A model is shown no more.
JPEG_SIDE = 2048
# Pillow knows more, and would start Ghostscript for some.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")

pillow_heif.register_heif_opener()


def read(source: Source) -> FileText:
    from brain.readers import ocr  # Slow to import, and a JPEG has no need of it.

    if source.ocr == "off":
        return FileText([], FileFault.NO_OCR)
    with _opened(source.content) as picture:
        # A fax or a scanner makes a TIFF of many pages. Other pictures' frames are an animation.
        if picture.format != "TIFF":
            picture.draft("L", (2000, 1500))
            return FileText.unpaged(ocr.words_in(_as_shown(picture), source.ocr))
        pages: list[Page] = []
        for number, frame in enumerate(ImageSequence.Iterator(picture), 1):
            if number > MAX_SCANNED_PAGES:
                return FileText(pages, FileFault.LONG_SCAN)
            if text := ocr.words_in(_as_shown(frame), source.ocr):
                pages.append(Page(number, text))
        return FileText(pages)


def as_jpeg(content: bytes) -> bytes:
    with _opened(content) as picture:
        picture.thumbnail((JPEG_SIDE, JPEG_SIDE))
        profile = picture.info.get("icc_profile")
        _as_shown(picture).convert("RGB").save(jpeg := io.BytesIO(), "JPEG", icc_profile=profile)
    return jpeg.getvalue()


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    try:
        yield Image.open(io.BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise PermanentFailure(FileFault.TOO_COSTLY) from None


def _as_shown(picture: Image.Image) -> Image.Image:
    """Turn it as the camera was held, and put it on white if it is transparent."""
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda level: level / 256).convert("L")
    if not picture.has_transparency_data:
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
