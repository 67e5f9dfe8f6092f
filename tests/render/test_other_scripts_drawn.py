"""Lines of Chinese, Japanese, Hindi, Thai and Persian, in the terminal and in figures."""

import unicodedata

import pytest
from support import make

import rhetra
from rhetra.render.concordance import draw_line
from rhetra.render.lettering import printable, wrap
from rhetra.render.terminal import draw_document

CHINESE = "孩子们上学只好绕很远的山路，每天要多走一个多小时（下雨天更久）。"
HINDI = "गाँव का पुल पिछली बारिश में टूट गया, इसलिए बच्चों को लंबा रास्ता लेना पड़ा।"


def cells(line):
    """As tmux counts them."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) != "Mn"
        for c in line
    )


def pair(text):
    return make([text, text], [(0, 2, "NS", "causal-cause")])


@pytest.mark.parametrize("text", [CHINESE, HINDI], ids=["Chinese", "Hindi"])
def test_a_terminal_s_lines_fit_and_lose_nothing(text):
    for width in range(32, 60):
        lines = [line.plain for line in draw_document(pair(text), width)][3:-2]
        assert max(map(cells, lines)) <= width
        words = [line.lstrip("├└│─●○12 ") for line in lines]
        assert not any(line[0] in "，。）" or line[-1] == "（" for line in words)
        assert "".join("".join(words).split()) == "".join(text.split()) * 2


@pytest.mark.parametrize("text", [CHINESE, HINDI], ids=["Chinese", "Hindi"])
def test_a_concordance_keeps_its_split_in_the_middle(text):
    (hit,) = rhetra.search([pair(text)])
    for side in range(14, 30):
        left, right = draw_line(hit, 2 * side + 3).plain.splitlines()[1].split(" │ ")
        assert cells(left) == side
        assert cells(right) <= side
        assert unicodedata.category(left.lstrip(" …")[0])[0] != "M"


def test_a_wrapped_line_and_a_mark_of_direction_leave_no_trace():
    assert printable("绕很\r\n远的路 to\nschool") == "绕很远的路 to school"
    assert printable("\u202bپل خراب شد\u202c.") == "پل خراب شد."
    assert printable("a\u202eb") == "a\ufffdb"


@pytest.mark.parametrize("text", ["コーヒーショップでちょっと待った", "น้ำท่วมทำให้ข้ามน้ำไม่ได้"])
def test_no_line_of_a_figure_begins_with_part_of_a_syllable(text):
    for width in range(40, 90, 3):
        assert not any(line[0] in "ーョッょっำ" for line in wrap(text, width, 12))
