import random
import subprocess
import sys
import warnings

import pytest
from document_files import docx, epub, lines, pdf, word_paragraph

from rhetra import Error, InputError, RhetraWarning
from rhetra._helpers import extras
from rhetra.inputs.extraction.kinds import KINDS, extract, kind_of

WORDS = "Drain the pump before winter."
FILES = {
    "pdf": pdf(lines(72, 100, [WORDS])),
    "docx": docx(word_paragraph(WORDS)),
    "html": f"<!DOCTYPE html><p>{WORDS}".encode(),
    "epub": epub([f"<p>{WORDS}"]),
    "eml": f"From: ann@example.com\nMIME-Version: 1.0\n\n{WORDS}".encode(),
    "srt": f"1\n00:00:01,000 --> 00:00:03,000\n{WORDS}\n".encode(),
    "vtt": f"WEBVTT\n\n00:01.000 --> 00:03.000\n{WORDS}\n".encode(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_known_by_suffix_or_signature_and_gives_the_same_text(kind):
    assert kind_of(f"a/B.{kind.upper()}") == kind_of("upload", FILES[kind]) == kind
    assert extract(FILES[kind], kind, "a") == (f"{WORDS}\n", (0,) if kind == "pdf" else None)


@pytest.mark.parametrize(
    "start", [b"", b"<b>Note</b>", b"From: Ann\nTo: Bo\n\nHi", b"1\nOne", b"PK\x03\x04xl/", b"%PDF"]
)
def test_other_files_have_no_kind(start):
    assert kind_of("notes", start) is None


@pytest.mark.parametrize("kind", KINDS)
def test_a_text_past_the_limit_is_refused(kind):
    with pytest.raises(InputError, match=r"^a: its text is past the limit of 20 characters"):
        extract(FILES[kind], kind, "a", max_length=20)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"html"}))
def test_a_file_of_another_kind_is_refused(kind):
    with pytest.raises(InputError, match=r"^a: this is not .*, or it is damaged"):
        extract(WORDS.encode(), kind, "a")


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_gives_text_or_one_line(kind):
    generator = random.Random(0)
    messages = []
    for _ in range(25):
        data = bytearray(FILES[kind])
        place = generator.randrange(len(data))
        data[place : place + generator.choice([1, 4, len(data)])] = generator.choice(
            [b"", b"7", b"<"]
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RhetraWarning)
            try:
                extract(bytes(data), kind, "a")
            except InputError as error:
                messages.append(str(error))
    assert all(message.startswith("a: ") and "\n" not in message for message in messages)


def test_a_missing_library_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(extras._MODULES, "documents", ("no_such_library",))
    with pytest.raises(Error, match=r"a\.pdf: reading a PDF file needs .*\[documents\]"):
        extract(FILES["pdf"], "pdf", "a.pdf")


@pytest.mark.heavy
def test_importing_loads_no_library():
    program = "import sys, rhetra.inputs.extraction.kinds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pypdfium2", "lxml", "mammoth", "webvtt"} & set(loaded)
