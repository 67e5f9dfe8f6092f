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
        "De trein had vertraging, want er was veel sneeuw gevallen.",
        "Поезд опоздал, потому что ночью шёл снег.",
        "火车晚点了，因为夜里下了雪。",
    ],
)
@pytest.mark.heavy
def test_other_languages_are_noticed(text):
    assert is_plainly_not_english(text)


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "Stop.",
        "Ludwig van Beethoven",
        "She sang La Vie en Rose, and then we ate crème brûlée à la carte.",
        "The sign said «Поезд», which is the word for train.",
        (CASES / "unpunctuated.txt").read_text()[:2000],
    ],
    ids=range(6),
)
def test_english_is_left_alone(text):
    assert not is_plainly_not_english(text)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "text",
    [
        "Flour, butter, eggs, sugar, salt, cinnamon, nutmeg",
        "Council approves new harbour bridge despite protests",
        "Run pip install pumps, then:\n```\nder die das und ist nicht ein eine einen\n```",
    ],
)
def test_english_without_its_commonest_words_is_left_alone(text):
    assert not is_plainly_not_english(text)


def test_ordinary_english_does_not_load_the_guesser(monkeypatch):
    monkeypatch.setattr("rhetra.text.language._guesser", None)
    assert not is_plainly_not_english(STORY)
