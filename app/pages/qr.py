"""A link's QR code."""

__lazy_modules__ = ["segno"]

from io import BytesIO

import segno


def qr_svg(link: str) -> bytes | None:
    """None if the link is too long for one."""
    try:
        code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        return None
    code.save(svg := BytesIO(), "svg", omitsize=True, light="#fff")
    return svg.getvalue()
