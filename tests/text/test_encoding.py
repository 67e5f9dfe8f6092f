import gzip
import random

import pytest
from support import STORY

from rhetra import InputError
from rhetra.text.encoding import decode


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_common_encodings_give_the_same_text(encoding):
    text = STORY.replace("\n", "\r\n")
    assert decode(text.encode(encoding), "story") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"PK\x03\x04\x14\x00word/document.xml", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1 Hello}", "RTF"),
        (gzip.compress(b"Hello"), "gzip"),
        (random.Random(0).randbytes(300), "binary"),
        (bytes(64), "binary"),
        (b"\x01\x00\x02\x00\x03\x00\x04\x00" * 8, "binary"),
        ("naïve café, très".encode() + b" \xe9", "byte 20 is not valid UTF-8"),
        ("Hello".encode("utf-16")[:-1], "UTF-16"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        decode(data, "file")
