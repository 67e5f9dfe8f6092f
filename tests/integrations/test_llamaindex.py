import asyncio
import pickle
import threading

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import ImageDocument, MetadataMode
from llama_index.core.utils import get_tokenizer
from support import HANDBOOK, STORY, texts

import rhetra
from rhetra.integrations.llamaindex import RhetraNodeParser

pytestmark = pytest.mark.heavy

REPEATED = "😀 " + "We row the boat ashore.\n\n" * 6 + "We row the boat ashore. " * 3


def offsets(nodes):
    return [(node.start_char_idx, node.end_char_idx) for node in nodes]


def test_offsets_are_right_where_searching_is_wrong(parser):
    splitter = RhetraNodeParser(chunk_size=11, tokenizer=str.split)
    chunks = rhetra.chunk(parser(REPEATED), 11, size=lambda text: len(text.split()))
    assert REPEATED.find(chunks[1].text, chunks[0].start + 1) != chunks[1].start
    documents = [Document(text=REPEATED), Document(text=" ")]
    for nodes in (splitter(documents), asyncio.run(splitter.acall(documents))):
        assert offsets(nodes) == [(chunk.start, chunk.end) for chunk in chunks]
        assert texts(nodes) == texts(chunks) == splitter.split_text(REPEATED)
        assert {node.ref_doc_id for node in nodes} == {documents[0].id_}
        assert [node.next_node.node_id for node in nodes[:-1]] == [n.node_id for n in nodes[1:]]


def test_after_another_parser_offsets_still_count_from_the_document():
    document = Document(text=STORY)
    steps = [RhetraNodeParser(chunk_size=45), RhetraNodeParser(chunk_size=15, chunk_overlap=3)]
    nodes = IngestionPipeline(transformations=steps).run(documents=[document])
    assert len(nodes) > 4
    assert [STORY[start:end] for start, end in offsets(nodes)] == texts(nodes)
    assert {node.ref_doc_id for node in nodes} == {document.id_}


def test_metadata_counts_toward_the_size():
    metadata = {"title": "What became of the lighthouse keeper and of the café"}
    nodes = RhetraNodeParser(chunk_size=40)([Document(text=STORY, metadata=metadata)])
    assert all(node.metadata == metadata for node in nodes)
    assert max(len(get_tokenizer()(n.get_content(MetadataMode.EMBED))) for n in nodes) <= 40
    with pytest.raises(ValueError, match="metadata of a takes"):
        RhetraNodeParser(chunk_size=5)([Document(id_="a", text=STORY, metadata=metadata)])


def test_an_index_gives_back_nodes_with_their_context(parser):
    splitter = RhetraNodeParser(chunk_size=60, tokenizer=list, add_context=True)
    index = VectorStoreIndex.from_documents(
        [Document(text=STORY)], transformations=[splitter], embed_model=MockEmbedding(4)
    )
    found = [hit.node for hit in index.as_retriever(similarity_top_k=99).retrieve("keeper")]
    expected = {c.start: "\n".join(texts(c.context)) for c in rhetra.chunk(parser(STORY), 60)}
    assert any(expected.values())
    assert {node.start_char_idx: node.metadata.get("context", "") for node in found} == expected


def test_it_can_be_stored_and_sent_to_workers():
    splitter = RhetraNodeParser(chunk_size=20, paragraphs="none")
    for again in (pickle.loads(pickle.dumps(splitter)), splitter.from_json(splitter.to_json())):
        assert again.to_dict() == splitter.to_dict()
        assert again.split_text(STORY) == splitter.split_text(STORY)


def test_lambdas_travel_in_a_pickle_and_stay_in_the_original():
    splitter = RhetraNodeParser(
        chunk_size=12, tokenizer=lambda text: text.split(), id_func=lambda i, _: f"n{i}"
    )
    documents = [Document(text=STORY)]
    expected = [(node.id_, node.text) for node in splitter(documents)]
    for each in (pickle.loads(pickle.dumps(splitter)), splitter):
        assert [(node.id_, node.text) for node in each(documents)] == expected


def test_a_tokenizer_that_cannot_travel_is_named_and_not_dropped():
    lock = threading.Lock()
    splitter = RhetraNodeParser(chunk_size=12, tokenizer=lambda text: lock and text.split())
    expected = splitter.split_text(STORY)
    with pytest.raises(rhetra.InputError, match="tokenizer cannot be pickled"):
        pickle.dumps(splitter)
    assert splitter.split_text(STORY) == expected


def test_documents_with_no_text_are_kept_as_sentence_splitter_keeps_them():
    documents = [
        ImageDocument(image="aGVsbG8=", image_mimetype="image/png"),
        Document(metadata={"title": "A scan"}),
        Document(text="It rained."),
        Document(),
    ]

    def described(nodes):
        return [(type(n), n.text, n.metadata, n.ref_doc_id, getattr(n, "image", "")) for n in nodes]

    nodes = RhetraNodeParser()(documents)
    assert len(nodes) == len(documents)
    assert described(nodes) == described(SentenceSplitter()(documents))
    assert len(RhetraNodeParser()([Document(text="\n", metadata={"page": 3})])) == 1


def test_wrong_calls_fail_at_once(tmp_path):
    with pytest.raises(ValueError, match="chunk_size=9 with chunk_overlap=9"):
        RhetraNodeParser(chunk_size=9, chunk_overlap=9)
    with pytest.raises(ValueError, match="no option 'max_size'"):
        RhetraNodeParser(max_size=9)
    with pytest.raises(rhetra.ModelError, match="no such model folder"):
        RhetraNodeParser(model=tmp_path / "absent")


@pytest.mark.parametrize("add_context", [False, True])
def test_headings_are_embedded_only_as_context_and_a_files_nodes_have_pages(add_context):
    splitter = RhetraNodeParser(chunk_size=300, tokenizer=list, add_context=add_context)
    nodes = splitter.get_nodes_from_file(HANDBOOK)
    (pests,) = (node for node in nodes if "New plants bring" in node.text)
    assert pests.metadata["headings"] == "Greenhouse handbook > Pests"
    assert (pests.metadata["pages"], pests.ref_doc_id) == ("3", str(HANDBOOK))
    assert pests.prev_node.node_id == nodes[nodes.index(pests) - 1].node_id
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert ("handbook > Pests" in pests.get_content(mode)) == add_context
