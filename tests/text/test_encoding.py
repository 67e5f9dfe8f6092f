import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import STORY

from rhetra import InputError, RhetraWarning
from rhetra.text.encoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", [STORY.replace("\n", "\r\n"), "é", ""])
def test_unicode_needs_no_guess(encoding, text):
    assert decode(text.encode(encoding), "story") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "story") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16-le", "It rained."),
        ("utf-16-be", STORY),
        ("cp1252", STORY),
        ("cp1252", "It’s late."),
        ("cp1252", "It costs £5."),
        ("cp1252", "The café closed."),
        ("cp1252", "It was naïve."),
        ("cp1250", "Pociąg się spóźnił."),
        ("cp1250", "Pociąg się spóźnił, więc długo czekaliśmy na peronie."),
        ("cp1251", "Поезд опоздал, поэтому мы долго ждали на платформе."),
        ("gb18030", "火车晚点了，所以我们在站台上等了很久。"),
    ],
    ids=lambda value: value[:12],
)
def test_a_guess_is_named_with_the_flag_that_overrides_it(encoding, text):
    with pytest.warns(RhetraWarning, match=f"^story .* {encoding};.*--encoding"):
        assert decode(text.encode(encoding), "story") == text
    assert decode(text.encode(encoding), "story", encoding) == text


@pytest.mark.filterwarnings("ignore:story is not UTF-8")
def test_a_long_text_is_judged_by_its_end_too():
    text = "It rained. " * 3000 + "“Très bien,” she said."
    assert decode(text.encode("cp1252"), "story") == text


def test_a_byte_order_mark_counts_for_more_than_the_flag():
    assert decode("café".encode("utf-8-sig"), "story", "cp1251") == "café"


@pytest.mark.parametrize(("encoding", "message"), [("utf-8", "byte 3"), ("hex", "is unknown")])
def test_a_wrong_encoding_is_an_error(encoding, message):
    with pytest.raises(InputError, match=message):
        decode("café".encode("cp1252"), "story", encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"PK\x03\x04\x14\x00word/document.xml", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1 Hello}", "RTF"),
        (gzip.compress(b"Hello", mtime=0), "gzip"),  # the bytes name the test, in each worker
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
