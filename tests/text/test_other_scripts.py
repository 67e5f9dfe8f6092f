"""Where units may and must start in other languages, and that wrapping changes none of it."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from rhetra.inference.tokens import tokenize
from rhetra.text.blocks import Block
from rhetra.text.boundaries import Boundary
from rhetra.text.layout import find_blocks
from rhetra.text.normal_form import normal_form

JOINED = ["的方式", "方式", "。《", '?"', "的确"]


def tokens_of(text):
    """With a tokenizer of XLM-RoBERTa's kind: a lone "▁", a token a character, and a few more."""
    characters = sorted(set(normal_form(text, Block(0, len(text))).text + "".join(JOINED) + "▁"))
    vocabulary = [(piece, -1.0) for piece in ["<unk>", *characters, *JOINED]]
    tokenizer = Tokenizer(models.Unigram(vocabulary, 0))
    tokenizer.normalizer = normalizers.Replace("\u200c", " ")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokens = tokenize(tokenizer, text, find_blocks(text), 0)
    return tokens, [tokenizer.id_to_token(token) for token in tokens.ids]


def allowed_at_bars(marked):
    tokens, _ = tokens_of(marked.replace("|", ""))
    bars = [bar.start() - count for count, bar in enumerate(re.finditer(r"\|", marked))]
    return {max(tokens.allowed[tokens.offsets == bar], default=Boundary.NONE) for bar in bars}


@pytest.mark.parametrize(
    "marked",
    [
        "天黑了。|你回家吗？|太好了！|我们走吧。",
        "她说：“路很远。|带上水。”|我们就出发了。",
        '她说:"带上水。"|我们就出发了。',
        "门开了。|“谁在那儿？”他问。",
        "“我不去。”|“我也不去。”",
        "他说：“她喊了一声‘快跑！’就走了。”|没有人动。",
        "我读了《你好！春天》这本书。|它（真长。也真贵）很好看。",
        "**先关火。**|再开窗。|**别点灯。**",
        "雨が降った。|「傘がない。」と妹が言った。|ところが、すぐ晴れた。",
        "本当？と聞いた。|えっ！って驚いた。",
        "「行こう。」|「うん。」",
        "Yahoo！で調べた。",
        "هل وصل القطار؟ |لا أعرف.",
        "قال: «هل وصل القطار؟» |ثم جلس.",
        "«کجا می‌روی؟» را دوباره پرسید.",
        "چرا نیامدی؟|دیر شده بود.",
        "बारिश रुक गई। |हम बाहर गए । |क्या तुम आओगे? |हाँ।",
        "उसने कहा: “घर चलो।” |हम चल पड़े।",
        "जल ही जीवन है ॥ १ ॥ |इसे बचाओ।",
        "Πού είναι το κλειδί; |Δεν ξέρω\u037e |Ψάξε· ίσως είναι εδώ.",
        "«Ήρθες;» ρώτησε.",
        "We fix α; Δ is then small. Is it? Yes!",
        "1. Der Plan gilt ab dem 2. Mai für alle.",
    ],
)
def test_a_sentence_must_start_after_a_stop_that_has_no_other_use(marked):
    text = marked.replace("|", "")
    tokens, _ = tokens_of(text)
    starts = tokens.offsets[tokens.required >= Boundary.SENTENCE].tolist()
    assert "|".join(text[a:b] for a, b in pairwise([*starts, None])) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "他说|：“|好|。|”走了|，没回头|！",
        '他说|:"|好|。|"走了',
        "这本《|小书|》（|很薄|）卖3|.|5元|、1|,|0|0|0日元",
        "等等—|—别走…|…",
        "「|コ|ー|ヒ|ー|」を飲|んだ人|々",
        "وصل القطار |، ثم غادر |؟",
        "کتاب‌|ها را می‌|خوانم",
        "वह आया |। फिर गया|।",
        "Il dit « |non |» et part.",
        "Sie rief: „|Halt!|“ und: »|Warte!|«",
        "Wir kamen am 3. |Oktober an, im 19. |Jahrhundert.",
        "Zu ihrem 80. |Geburtstag kam der 1. |FC.",
        "Berlin, 9. |November 1989: bis 4. |April",
        "Obst, z. |B. Äpfel, d. |h. viel",
    ],
)
def test_no_unit_starts_at_a_closing_mark_after_an_opening_one_or_in_a_word_or_date(marked):
    assert allowed_at_bars(marked) == {Boundary.NONE}


@pytest.mark.parametrize(
    "marked",
    [
        "天黑了，|我们走了",
        "李明（Li Ming），|1990年出生",
        "「もう遅い。」|と母が言った",
        "Obst, z. B. |Äpfel bzw. |Birnen, vgl. |Seite 4",
        "Es kostet 3 Mio. |pro Jahr, siehe Nr. |4",
        "Это было в 1990 г. |на ул. |Мира",
        "Ο κ. |Νίκος ήρθε, π.χ. |Δευτέρα, με τον Γ. |Παππά",
        "डॉ. |शर्मा और ए. |के. सिंह आए",
        "وصل د. |سامي،|ثم جلس",
    ],
)
def test_these_places_may_part_clauses_but_not_sentences(marked):
    assert allowed_at_bars(marked) == {Boundary.EDU}


@pytest.mark.parametrize(
    "marked",
    [
        "I am 30. |Nobody minds. She was 12. |August was hot.",
        "Er kam am 3. |Dann ging er. Es war 1990. |Mai war kalt.",
        "Wir kauften Brot usw. |Dann gingen wir. |»Gut«, sagte sie.",
        "「行こう。」|とても嬉しかった。",
        "“走吧！”|他说。",
        "هوا سرد بود.|ما ماندیم.",
        "तो घरी आहे. |मी जातो.",
    ],
)
def test_the_model_may_start_a_sentence_here(marked):
    assert allowed_at_bars(marked) == {Boundary.SENTENCE}


def test_a_token_that_would_hide_the_start_of_an_edu_is_cut():
    text = "他用的方式的确好。《书》呢？“好”"
    tokens, pieces = tokens_of(text)
    assert " ".join(pieces) == '▁ 他 用 的 方式 的确 好 。 《 书 》 呢 ? " 好 "'
    assert tokens.offsets.tolist() == [0, 0, 1, 2, 3, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]


def test_the_encoder_reads_a_persian_half_space_as_it_was_trained_to():
    assert "".join(tokens_of("می\u200cروم")[1]) == "▁می▁روم"


@pytest.mark.parametrize(
    "paragraph",
    [
        "村口的桥修好了。老人说：“等了三年……”“是啊——太久了。”孩子们在桥上跑来跑去，一直玩到天黑才回家。"
        * 3,
        "駅前のパン屋は朝早く開く。「いい匂いだね。」と妹が言うので、二つ買ってから学校へ向かった。"
        * 3,
    ],
    ids=["Chinese", "Japanese"],
)
@pytest.mark.parametrize(("line_end", "mark"), [("\n", ""), ("\r\n", ""), ("\n", "> ")])
def test_lines_wrapped_at_any_width_are_read_as_the_paragraph_was(paragraph, line_end, mark):
    expected = normal_form(paragraph, Block(0, len(paragraph))).text
    for width in range(12, 41):
        lines = [mark + paragraph[at : at + width] for at in range(0, len(paragraph), width)]
        text = line_end.join(lines)
        assert [normal_form(text, block).text for block in find_blocks(text)] == [expected], width


def test_wrapped_hindi_is_one_paragraph_and_chinese_lines_that_end_in_stops_are_several():
    hindi = "सुबह से बारिश हो रही थी और\nसड़क पर पानी भर गया। हम सब\nघर में बैठकर चाय पीते रहे।"
    assert len(find_blocks(hindi)) == 1
    assert (
        len(find_blocks("早上一直在下雨，路上都是水。\n我们坐在家里，喝了一天的茶。\n晚上天晴了。"))
        == 3
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("的方式。《》“”\"'「」と！（）*[]`1 \nمی\u200c؟।a.", min_size=1, max_size=30))
def test_any_mix_of_marks_gives_offsets_in_order_and_off_white_space(marks):
    text = "天" + marks
    tokens, _ = tokens_of(text)
    offsets = tokens.offsets.tolist()
    assert offsets == sorted(offsets)
    assert not any(text[offset].isspace() for offset in offsets)
