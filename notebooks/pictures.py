"""Keep committed pictures small."""

import io

from PIL import Image


def shrink_png(file):
    """Return the picture as a PNG with a palette, which takes about a third of the bytes."""
    smaller = io.BytesIO()
    picture = Image.open(file).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(smaller, "png", optimize=True)
    return smaller.getvalue()
