import io
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from recsys.pictures import as_small_webp
from seren.core.errors import Refusal
from tests.support.items import image_file


def converted(upload):
    return Image.open(io.BytesIO(as_small_webp(upload)))


@pytest.mark.parametrize(
    ("kind", "mode", "grey"),
    [
        ("PNG", "RGB", "grey"),
        ("PNG", "I;16", 128 * 256),
        ("JPEG", "CMYK", (0, 0, 0, 127)),
        ("GIF", "L", 128),
        ("WEBP", "RGBA", "grey"),
    ],
)
def test_any_image_becomes_a_small_webp(kind, mode, grey):
    image = converted(image_file(kind, mode, (1440, 720), grey))
    assert (image.format, image.size) == ("WEBP", (720, 360))
    assert image.getpixel((9, 9))[:3] == pytest.approx((128, 128, 128), abs=4)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Secret camera"})
    upload = image_file("JPEG", size=(40, 20), exif=exif)
    assert b"Secret" in upload
    assert b"Secret" not in as_small_webp(upload)
    assert converted(upload).size == (20, 40)


@pytest.mark.parametrize("side", [5001, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    png = image_file()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(Refusal, match="25 megapixels"):
        as_small_webp(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize(
    ("upload", "cause"),
    [(bytes(11 * 2**20), "10 MB"), (b"<svg/>", "not a PNG"), (image_file("TIFF"), "not a PNG")],
    ids=["large", "svg", "tiff"],
)
def test_a_refusal_names_its_cause(upload, cause):
    with pytest.raises(Refusal, match=cause):
        as_small_webp(upload)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(["PNG", "JPEG", "WEBP", "GIF"]), st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(kind, where, noise):
    upload = image_file(kind)
    at = int(where * len(upload))
    try:
        image = converted(upload[:at] + noise + upload[at + 4 :])
    except Refusal:
        return
    assert max(image.size) <= 720
