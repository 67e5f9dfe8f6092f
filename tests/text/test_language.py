import pytest
from support import CASES, STORY

from rhetra.text.language import is_plainly_not_english


@pytest.mark.parametrize(
    "text",
    [
        "Der Zug kam zu spät, weil es in der Nacht geschneit hatte.",
        "Le train est en retard parce que la neige bloque les voies.",
        "El tren llegó tarde porque la nieve cubría las vías.",
        "Juna myöhästyi, koska yöllä oli satanut lunta ja kiskot jäätyivät täysin.",
        "Поезд опоздал, потому что ночью шёл снег.",
        "火车晚点了，因为夜里下了雪。",
    ],
)
def test_other_languages_are_noticed(text):
    assert is_plainly_not_english(text)


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "Stop.",
        "Flour, butter, eggs, sugar, salt",
        "She sang La Vie en Rose, and then we ate crème brûlée à la carte.",
        "The sign said «Поезд», which is the word for train.",
        (CASES / "unpunctuated.txt").read_text()[:2000],
    ],
    ids=range(6),
)
def test_english_is_left_alone(text):
    assert not is_plainly_not_english(text)
