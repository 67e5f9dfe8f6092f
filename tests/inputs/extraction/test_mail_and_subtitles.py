from email.message import EmailMessage
from itertools import pairwise

import pytest

from rhetra import InputError, RhetraWarning
from rhetra.inputs.extraction.kinds import extract

TALK = """1
00:00:01,000 --> 00:00:03,000
{\\an8}We moved the <i>launch</i>

2
00:00:03,000 --> 00:00:05,500
because the screens
were late.

3
00:00:09,000 --> 00:00:10,000
- By how many days?
- 12
"""


def read(content, kind):
    data = content if isinstance(content, bytes) else content.encode()
    return extract(data, kind, "a").text.rstrip("\n")


def test_a_mail_gives_its_subject_and_its_richest_body_and_names_its_attachments():
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.com", "Café prices"
    message.set_content("Plain.")
    message.add_alternative("<h1>Поезд</h1><p>Rich.", subtype="html", charset="koi8-r")
    message.add_attachment("Attached.", filename="notes.txt")
    with pytest.warns(RhetraWarning, match=r"attachments are not read \('notes.txt'\)"):
        assert read(message.as_bytes(), "eml") == "# Café prices\n\n## Поезд\n\nRich."


def test_a_plain_mail_keeps_its_lists_and_quotations():
    mail = (
        "From: ann@example.com\r\nContent-Type: text/plain; charset=iso-8859-1; format=flowed\r\n"
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
        "> Is the caf=E9=20\r\n> open?\r\nBring:\r\n- cups\r\n- milk\r\n\r\n# of guests: 4\r\n"
        "-- \r\nAnn\r\nEngineer\r\n"
    )
    assert read(mail, "eml") == (
        "> Is the café open?\n\nBring:\n\n- cups\n- milk\n\n\\# of guests: 4\n\nAnn\nEngineer"
    )


def test_an_encrypted_mail_is_refused():
    with pytest.raises(InputError, match="encrypted"):
        read("Subject: Hi\nContent-Type: application/pkcs7-mime\n\nMIAG", "eml")


@pytest.mark.parametrize(
    "saved",
    [TALK.encode(), TALK.replace("\n", " \r\n").encode("utf-16"), f"\n{TALK}".encode("utf-8-sig")],
    ids=["clean", "windows", "blank first line"],
)
def test_subtitles_become_running_text(saved):
    assert read(saved, "srt") == (
        "We moved the launch because the screens were late.\n\nBy how many days?\n\n12"
    )


def test_webvtt_keeps_its_speakers_and_not_its_notes_or_identifiers():
    talk = (
        "WEBVTT\n\nNOTE checked\n\n"
        "intro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Salt &amp;\n\n"
        "00:02.000 --> 00:03.000\n<v Ann>pepper?\n\n00:03.000 --> 00:04.000\n<v Bo>No.</v>\n"
    )
    assert read(talk, "vtt") == "Ann: Salt & pepper?\n\nBo: No."


def test_rolling_captions_say_each_line_once():
    cues = [
        " \nwe<00:00:01.500><c> moved</c>",
        "we moved\n ",
        "we moved\nthe launch",
        "the launch\n ",
    ]
    times = pairwise(["01.000", "01.995", "02.005", "03.000", "03.010", "04.000", "05.000"])
    talk = "".join(
        f"\n00:{start} --> 00:{end}\n{cue}\n"
        for (start, end), cue in zip(times, [*cues, "now", "now"], strict=True)
    )
    assert read(f"WEBVTT\n{talk}", "vtt") == "we moved the launch now now"


def test_a_cue_that_cannot_be_read_is_reported():
    with pytest.warns(RhetraWarning, match="1 of 3 cues"):
        read(TALK.replace("00:00:09,000", "nine"), "srt")
