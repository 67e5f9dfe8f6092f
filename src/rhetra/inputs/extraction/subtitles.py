"""SubRip (.srt) and WebVTT (.vtt) subtitles, which webvtt-py parses, as running text."""

import html
import re
from itertools import pairwise

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from rhetra._helpers.scripts import CLOSING_BRACKETS, SURE_STOPS
from rhetra.inputs.extraction.markdown import FileContent, MarkdownBlock, tidy
from rhetra.inputs.extraction.source import SourceFile

_SUBTITLES = "a subtitle file (.srt or .vtt)"
_POSITION_CODE = re.compile(r"\{\\[^{}]*\}")
_SPEAKER_MARK = re.compile(r"(?:[-–—](?!\d)|>>+)\s*")
_SENTENCE_END = re.compile(rf"[.!?…！？♪\]){SURE_STOPS}][\"'”’»{CLOSING_BRACKETS}]*$")
# A pause ends a paragraph: a short one after a sentence, and a long one anywhere.
_SHORT_PAUSE_SECONDS = 2
_LONG_PAUSE_SECONDS = 10
_ROLL_MILLISECONDS = 100  # a cue this short only moves the lines up


def read(source: SourceFile) -> FileContent:
    paragraphs: list[list[str]] = []
    length = 0
    speaker = None
    previous: webvtt.Caption | None = None
    for cue in _cues(source):
        pause = cue.start_in_seconds - previous.end_in_seconds if previous else 0
        lines = _lines(cue)
        if previous is not None and pause <= 0:
            lines = _new_lines(cue, previous)
        for line in lines:
            mark = _SPEAKER_MARK.match(line)
            line = line[mark.end() :] if mark else line
            if not line:
                continue
            if cue.voice and cue.voice != speaker:
                speaker = cue.voice
                paragraphs.append([f"{tidy(speaker)}:"])
            elif mark or not paragraphs or _ends_paragraph(paragraphs[-1][-1], pause):
                paragraphs.append([])
            paragraphs[-1].append(line)
            pause = 0
            length += len(line)
        source.check_length(length)
        previous = cue
    return FileContent([MarkdownBlock("paragraph", " ".join(lines)) for lines in paragraphs])


def _cues(source: SourceFile) -> list[webvtt.Caption]:
    text = source.decode(source.data).lstrip("\ufeff").strip()
    if not text:
        return []
    # In WebVTT a line of spaces is part of a cue, but the library takes it for the cue's end.
    lines = [line.strip() for line in text.splitlines() if not line.isspace()]
    is_vtt = text.startswith("WEBVTT")
    try:
        cues = webvtt.from_buffer(lines, format="vtt" if is_vtt else "srt").captions
    except (MalformedFileError, MalformedCaptionError):
        raise source.damaged(_SUBTITLES) from None
    timed = sum("-->" in line and bool(after) for line, after in pairwise(lines))
    if timed > len(cues):
        source.warn(f"{timed - len(cues)} of {timed} cues are left out; correct their times.")
    return list(cues)


def _lines(cue: webvtt.Caption) -> list[str]:
    text = html.unescape(_POSITION_CODE.sub("", cue.text))
    return [tidy(line) for line in text.splitlines() if line.strip()]


def _new_lines(cue: webvtt.Caption, previous: webvtt.Caption) -> list[str]:
    """Captions that roll up the screen show the last cue's lines again, above the new ones."""
    lines, earlier = _lines(cue), _lines(previous)
    milliseconds = 1000 * (cue.end_in_seconds - cue.start_in_seconds)
    milliseconds += cue.end_time.milliseconds - cue.start_time.milliseconds
    if len(lines) == len(earlier) == 1 and milliseconds > _ROLL_MILLISECONDS:
        return lines  # the same words, said twice
    for count in range(min(len(lines), len(earlier)), 0, -1):
        if lines[:count] == earlier[-count:]:
            return lines[count:]
    return lines


def _ends_paragraph(line: str, pause: int) -> bool:
    return pause >= (_SHORT_PAUSE_SECONDS if _SENTENCE_END.search(line) else _LONG_PAUSE_SECONDS)
