"""A league's logo. Only its pixels are kept: whatever else the file held is left behind."""

from hashlib import sha256
from io import BytesIO
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from leagues import limits
from leagues.errors import Refused
from leagues.services.editing import Edit
from leagues.services.league import change_settings

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MOST_MEGABYTES, MOST_MEGAPIXELS = 3, 16
KEPT_SIZE = (512, 256)


def as_png(file: IO[bytes]) -> bytes:
    data = file.read(MOST_MEGABYTES * limits.MB + 1)
    if len(data) > MOST_MEGABYTES * limits.MB:
        raise Refused(_("A logo can be at most %s MB.") % MOST_MEGABYTES)
    too_large = Refused(_("A logo can have at most %s million pixels. Make it smaller first.") % MOST_MEGAPIXELS)
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:  # Known from its header, before any is unpacked.
                raise too_large
            small = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises the last for some damaged files.
        raise Refused(_("That is not a PNG, JPEG, WebP or GIF picture, or it is damaged.")) from None
    small.thumbnail(KEPT_SIZE)
    small.info.clear()
    small.save(png := BytesIO(), "PNG")
    return png.getvalue()


def set_logo(edit: Edit, png: bytes) -> None:
    token = edit.league.hidden_key(sha256(png).hexdigest())[-32:]
    edit.league.logos.get_or_create(token=token, defaults={"image": png})
    change_settings(edit, logo=token)
