from dataclasses import replace

import pytest
from annotation.drafting import CAUSE, Tab, outline
from hypothesis import given, settings
from hypothesis import strategies as st
from support import linked, texts

import rhetra
from rhetra import Link
from rhetra.annotation.edits import Edit, LinkChange, Mend, Topic, TopicChange, Work
from rhetra.annotation.proposals import offered_topics
from rhetra.annotation.sentence_breaks import Renumbering, shared_starts
from rhetra.annotation.store import WorkStore

SECOND, FERRY = 32, 64  # where "The council…" and "A small ferry…" start


def words_of(work):
    sentences = work.proposed.sentences
    return [
        (index, topic.implied or sentences[index].text[topic.start : topic.end])
        for index, topics in sorted(work.topics.items())
        for topic in topics
    ]


def test_a_split_keeps_the_links_and_topics_around_it(project, decide):
    topics = {2: [Topic("object", 2, 13), Topic("object", 22, 28)], 3: [Topic("object", 4, 9)]}
    store = decide(project, "first", [1, 4, 3, -1, -1], topics)
    store.apply(1, Edit("mend", mend=Mend(FERRY + 8, splits=True)))
    work = store.snapshot(1).work
    assert texts(work.proposed.sentences)[2:4] == ["A small", "ferry carries people across."]
    assert work.document().links == (Link(0, 1), Link(1, 5), Link(3, 4))
    assert words_of(work) == [(2, "small"), (3, "ferry"), (3, "people"), (4, "ferry")]
    assert store.progress()[0][3:] == (6, 5)
    assert (
        len(WorkStore(project, project.enrol("second").name).snapshot(1).work.proposed.sentences)
        == 5
    )


def test_what_a_joined_sentence_has_no_room_for_is_kept_and_undo_restores_all(project, decide):
    events = {1: [Topic("event", 12, 17)], 2: [Topic("event", 14, 21)]}
    store = decide(project, "first", [1, 4, 3, -1, -1], events)
    before = store.snapshot(1).work
    store.apply(1, Edit("join", mend=Mend(FERRY, splits=False)))
    joined = store.snapshot(1).work
    assert joined.document().links == (Link(0, 1), Link(1, 2))
    assert words_of(joined) == [(1, "carries")]
    assert [found.conflict.late for found in store.conflicts()] == [3, Topic("event", 12, 17)]
    store.apply(1, Edit("undo", mend=Mend(FERRY, splits=True), undoes="join"))
    after = store.snapshot(1).work
    assert (after.document(), words_of(after)) == (before.document(), words_of(before))
    assert store.conflicts() == []


def test_a_late_edit_reaches_the_sentences_that_its_page_showed(project):
    store = WorkStore(project, project.enrol("first").name)
    store.apply(1, Edit("join", mend=Mend(SECOND, splits=False)))
    marks = (TopicChange(1, (), (Topic("object", 4, 11),)),)
    receipt = store.save(1, [Edit("late", (LinkChange(3, None, 4),), marks, layout="")])
    work = store.snapshot(1).work
    assert receipt.is_merged
    assert (work.targets[2], words_of(work)) == (3, [(0, "council")])


def test_a_new_sentence_starts_an_edu_in_the_tree_and_its_nodes_stay(project):
    project.configure(proposes=False)
    tab = Tab(project)
    tab.fix((0, 1, 2, "NS", CAUSE))
    WorkStore(project, "first").apply(1, Edit("split", mend=Mend(SECOND + 4, splits=True)))
    assert outline(tab.look()) == [(0, 1, 3, "NS", CAUSE)]
    assert SECOND + 4 in tab.draft.sentences


@pytest.mark.parametrize("at", [0, 3, -1, 999])
def test_a_break_must_lie_before_a_later_word(project, at):
    with pytest.raises(rhetra.InputError, match="before a word"):
        WorkStore(project, project.enrol("first").name).apply(1, Edit("a", mend=Mend(at, True)))


@settings(max_examples=60)
@given(st.sets(st.integers(1, 11)), st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_any_new_sentences_keep_every_marked_word_and_every_chain(breaks, reaches):
    document = linked(["ab cd ef"] * 4, [])
    targets = {i: i + reach if 0 < reach < 4 - i else -1 for i, reach in enumerate(reaches)}
    work = Work(document, targets, dict.fromkeys(range(4), (Topic("object", 3, 8),)))
    renumbering = Renumbering(document, (0, *(3 * word for word in sorted(breaks))))
    mended, displaced = renumbering.work(work, "tab")
    assert " ".join(words for _, words in words_of(mended)) == " ".join(["cd ef"] * 4)
    kept = {(link.source, link.target) for link in mended.document().links}
    kept |= {(conflict.slot.sentence, conflict.late) for conflict in displaced}
    moved = {
        tuple(renumbering.heirs[end] for end in pair) for pair in targets.items() if pair[1] > 0
    }
    assert kept == {(source, target) for source, target in moved if source != target}


def test_the_vote_is_over_the_breaks_that_half_of_the_annotators_mended(project, decide, command):
    assert shared_starts((0, 5), [(0, 5, 9), (0,), (0, 9)]) == (0, 9)
    decide(project, "first", [1, 4, 3, -1, -1]).apply(1, Edit("m", mend=Mend(SECOND, False)))
    decide(project, "second", [1, 4, 3, -1, -1])
    merged = project.path.with_name("vote.json")
    assert command("agree", project.path, "-o", merged).status == 0
    (document,) = rhetra.read(merged)
    assert [(link.source, link.target) for link in document.links] == [(0, 3), (1, 2)]


def test_a_chains_title_is_offered_in_each_of_its_sentences():
    document = linked(
        ["The ferry left.", "Rain fell.", "It sank.", "So THE FERRY is gone."], [(0, 2), (2, 3)]
    )
    assert offered_topics(document) == {}
    assert offered_topics(replace(document, titles=(rhetra.Span(0, 9, "The ferry"),))) == {
        0: Topic("object", 0, 9),
        2: Topic("object", implied="The ferry"),
        3: Topic("object", 3, 12),
    }
