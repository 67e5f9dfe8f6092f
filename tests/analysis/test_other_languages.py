"""Word counts, chunks, summaries, keywords, cohesion and search, in languages besides English."""

import numpy as np
import pytest
from support import make, texts

import rhetra
from rhetra._helpers.keywords import chain_keywords
from rhetra._helpers.scripts import count_words
from rhetra.analysis.chunks import SIZES
from rhetra.analysis.phrases import phrase_finder
from rhetra.analysis.transforms import with_sentences
from rhetra.inference.linking import cohesion_features

CHINESE = ["村口的石桥去年被洪水冲坏了。", "村民们凑钱重新修好了石桥。", "孩子们上学不用再绕远路。"]


def listed(edus):
    return make(edus, [(0, len(edus), "NN", "joint-list")])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It rained — hard.", 4),
        ("天黑了，我们走吧。", 4),
        ("天黑\n了，我们走\n吧。", 4),
        ("我用iPhone 15拍的。", 4),
        ("コーヒーを飲んだ。", 4),
        ("ฝนตกหนักมาก", 3),
        ("비가 많이 왔다.", 3),
        ("。", 1),
    ],
)
def test_a_few_letters_count_as_a_word_where_there_are_no_spaces(text, count):
    assert count_words(text) == count


def test_a_chinese_summary_keeps_to_its_budget():
    summary = rhetra.summarize(listed(CHINESE), max_words=8)
    assert len(summary) == 1
    assert summary[0].text in CHINESE


def test_no_clause_is_dropped_from_a_sentence_whose_limiting_words_are_not_known():
    edus = ["Die neue Brücke ist sicher,", "allerdings nur für Fußgänger und leichte Fahrräder."]
    document = make(edus, [(0, 2, "NS", "elaboration-additional")])
    assert rhetra.summarize(document, max_words=6) == []


def test_chinese_chunks_are_counted_in_words_and_begin_with_no_closing_mark():
    document = listed(CHINESE)
    assert texts(rhetra.chunk(document, 7, size=SIZES["words"])) == CHINESE
    for size in range(3, 14):
        assert not any(piece.text[0] == "。" for piece in rhetra.chunk(document, size))


def test_chinese_chunks_overlap_by_less_than_an_edu():
    assert rhetra.chunk(listed(CHINESE), 20, overlap=4)[1].text.startswith("冲坏了。")


# Two sentences share one noun and some function words; the third shares function words only.
TOPICS = {
    "Brücke": [
        "Die Brücke war in der Nacht gesperrt.",
        "Alte Brücken sind nicht in der Liste.",
        "Der Hund war nicht in der Küche.",
    ],
    "pont": [
        "Le pont est dans la vallée.",
        "L’ancien pont est sur la carte.",
        "Le chat est dans la cuisine.",
    ],
    "мост": ["Этот мост был закрыт на неделю.", "На мосту был ремонт.", "Этот кот был на кухне."],
    "γέφυρα": [
        "Η γέφυρα είναι στην πόλη.",
        "Το χρώμα της γέφυρας είναι γκρι.",
        "Η γάτα είναι στην αυλή.",
    ],
    "جسر": ["كان الجسر في المدينة.", "كان هناك جسر في القرية.", "كان القط في المطبخ."],
    "کتاب": [
        "این کتاب را در خانه می‌خوانم.",
        "كتاب‌ها را از بازار خریدم.",
        "این گربه را در حیاط دیدم.",
    ],
    "किताब": ["यह किताब मेज़ पर है।", "किताबों की दुकान बंद है।", "यह बिल्ली छत पर है।"],
    "石拱桥": ["我们的石拱桥塌了。", "工人正重建石\n拱桥。", "我们的猫睡了。"],
    "コーヒー": ["朝はコーヒーを飲みます。", "このコーヒーは苦いです。", "この猫はよく寝ます。"],
}


@pytest.mark.parametrize("topic", TOPICS, ids=range(len(TOPICS)))
def test_sentences_cohere_by_a_shared_noun_which_is_their_first_keyword(topic):
    sentences = TOPICS[topic]
    features = cohesion_features(sentences, np.ones((3, 3, 2), dtype=np.float32))
    words_shared = features[0, :2, 3]
    assert words_shared[0] > 0
    assert words_shared[1] == 0
    assert not features[:, :, 2].any()  # none of these nouns is a name
    (keywords,) = chain_keywords(sentences, [[0, 1]])
    assert keywords[0] == topic
    assert not any(other in topic for other in keywords[1:])


def test_english_keeps_the_nouns_that_are_function_words_elsewhere():
    sentences = ["The war took his son and his hat.", "After the war, the son got the hat."]
    assert chain_keywords(sentences, [[0, 1]]) == [("war", "son", "hat")]


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("因为", "那是因\n为下雨", True),
        ("AI", "他用AI写信", True),
        ("AI", "他用AIR写信", False),
        ("का", "राम का घर", True),
        ("का", "यह काम है", False),
        ("ताब", "यह किताब है", False),
        ("لكن", "ذهب لَكِنْ عاد", True),
        ("لك", "ذهب لَكِنْ عاد", False),
        ("یک", "يك روز", True),
        ("می‌رود", "او می رود", True),
        ("für", "nur fu\u0308r dich", True),
        ("όμως", "ΌΜΩΣ έβρεχε", True),
        ("ฝน", "วันนี้ฝนตก", True),
    ],
)
def test_search_finds_whole_words_however_they_are_typed(phrase, text, is_found):
    assert phrase_finder([phrase])(text) is is_found


def test_a_treebank_s_sentences_end_at_the_stops_of_its_script():
    edus = ["Πού είναι;", "وہ گھر گیا۔", "《走吧。》", "We left;", "it rained."]
    assert texts(with_sentences(make(edus)).sentences) == [*edus[:3], "We left; it rained."]
