"""Turning an uploaded image into a small one that every phone can afford to prefetch."""

import io

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from seren.core.errors import Refusal

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 25
LONGEST_SIDE = 720
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def as_small_webp(upload: bytes) -> bytes:
    """Only the pixels are kept: no place, camera or anything else that rode in the file."""
    if len(upload) > MAX_MEGABYTES * 2**20:
        raise Refusal("image_too_large", _("An image may be at most %d MB.") % MAX_MEGABYTES)
    try:
        small = _shrunk(Image.open(io.BytesIO(upload), formats=_FORMATS))
    except Image.DecompressionBombError:
        message = _("An image may have at most %d megapixels. Scale it down.") % MAX_MEGAPIXELS
        raise Refusal("image_too_large", message) from None
    except (OSError, SyntaxError, ValueError):
        message = _("This file is damaged, or is not a PNG, JPEG, WebP or GIF image.")
        raise Refusal("not_an_image", message) from None
    webp = io.BytesIO()
    small.save(webp, "WEBP", quality=80)
    return webp.getvalue()


def _shrunk(image: Image.Image) -> Image.Image:
    # So far only the header has been read.
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise Image.DecompressionBombError
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 256)  # Converting would clip it to white.
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return ImageOps.exif_transpose(image)
