import asyncio
import copy
import pickle

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter
from support import HANDBOOK, STORY, texts

import rhetra
from rhetra.integrations.langchain import RhetraTextSplitter

pytestmark = pytest.mark.heavy

REPEATED = "😀 " + "We row the boat ashore.\n\n" * 6


def words(text):
    return len(text.split())


def test_it_cuts_as_chunk_does_with_the_callers_length_function(parser):
    splitter = RhetraTextSplitter(chunk_size=14, chunk_overlap=3, length_function=words)
    expected = texts(rhetra.chunk(parser(STORY), 14, overlap=3, size=words))
    assert len(expected) > 2
    assert splitter.split_text(STORY) == expected
    assert pickle.loads(pickle.dumps(RhetraTextSplitter())).split_text(STORY) == [STORY]


def test_offsets_are_right_where_searching_is_wrong(parser):
    splitter = RhetraTextSplitter(11, 5, words, add_start_index=True)
    starts = [chunk.start for chunk in rhetra.chunk(parser(REPEATED), 11, overlap=5, size=words)]
    ours = splitter.create_documents([REPEATED])
    searched = TextSplitter.create_documents(splitter, [REPEATED])
    assert [document.metadata for document in ours] == [{"start_index": s} for s in starts]
    assert [document.metadata["start_index"] for document in searched] != starts


def test_each_chunk_has_its_context_and_a_copy_of_its_documents_metadata(parser):
    sources = [Document(text, metadata={"tags": [len(text)]}) for text in (STORY, " ", "Yes.")]
    splitter = RhetraTextSplitter(chunk_size=60, add_context=True)
    *story, last = asyncio.run(splitter.atransform_documents(sources))
    contexts = ["\n".join(texts(chunk.context)) for chunk in rhetra.chunk(parser(STORY), 60)]
    assert any(contexts)
    assert [d.metadata for d in story] == [{"tags": [len(STORY)], "context": c} for c in contexts]
    last.metadata["tags"].clear()
    assert (last.page_content, sources[2].metadata) == ("Yes.", {"tags": [4]})


def test_sizes_can_count_a_models_tokens():
    from transformers import PreTrainedTokenizerFast

    from rhetra.inference.model_folder import BUNDLED, TOKENIZER

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED["default"] / TOKENIZER))
    splitter = RhetraTextSplitter.from_huggingface_tokenizer(tokenizer, chunk_size=20)
    assert 10 < max(len(tokenizer.tokenize(piece)) for piece in splitter.split_text(STORY)) <= 20
    assert pickle.loads(pickle.dumps(splitter)).split_text(STORY) == splitter.split_text(STORY)


def test_copies_and_pickles_keep_a_lambda():
    splitter = RhetraTextSplitter(12, length_function=lambda text: len(text.split()))
    expected = RhetraTextSplitter(12, length_function=words).split_text(STORY)
    copies = [pickle.loads(pickle.dumps(splitter)), copy.copy(splitter), copy.deepcopy(splitter)]
    assert [each.split_text(STORY) for each in (*copies, splitter)] == [expected] * 4


def test_wrong_calls_fail_at_once():
    with pytest.raises(ValueError, match="chunk_size=9 with chunk_overlap=9"):
        RhetraTextSplitter(chunk_size=9, chunk_overlap=9)
    with pytest.raises(ValueError, match="paragraphs='x'"):
        RhetraTextSplitter(paragraphs="x")
    with pytest.raises(ValueError, match="2 texts and 1 metadatas"):
        RhetraTextSplitter().create_documents(["a", "b"], [{}])


def test_chunks_have_their_headings_and_a_files_chunks_their_pages():
    splitter = RhetraTextSplitter(chunk_size=300)
    pieces = splitter.split_file(HANDBOOK)
    (pests,) = (piece for piece in pieces if "New plants bring" in piece.page_content)
    expected = {"headings": "Greenhouse handbook > Pests", "pages": "3", "source": str(HANDBOOK)}
    assert pests.metadata == expected
    ours, theirs = splitter.create_documents(["# Pests\n\nWe spray."] * 2, [{}, {"headings": 1}])
    assert (ours.metadata, theirs.metadata) == ({"headings": "Pests"}, {"headings": 1})
