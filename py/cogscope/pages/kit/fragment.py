"""The part of an address after `#`, which holds a page's state."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode


def read_fragment(fragment: str) -> dict[str, str]:
    return dict(parse_qsl(fragment.lstrip("#?"), keep_blank_values=True))


def write_fragment(values: Mapping[str, str]) -> str:
    return urlencode(values, safe=",:")


def trimmed(fragment: str) -> str:
    """Without the punctuation of the sentence that the link stood in."""
    # Browsers escape quotation marks and angle brackets.
    return re.sub(r"(?i)([.,;:!?)\]}>'\"]|%22|%3E|%E2%80%9[9D]){1,6}$", "", fragment)
