"""Rhetra tells how a text hangs together: its clauses, its RST tree and its topic chains.

The names in `__all__` are public; the modules under `rhetra` are not.
"""

from rhetra._helpers.version import __version__
from rhetra._wiring import wire as _wire
from rhetra.analysis.bridge import ChainBridge, LinkBridge, bridge_chains, bridge_links
from rhetra.analysis.chunks import Chunk, chunk
from rhetra.analysis.hits import Hit
from rhetra.analysis.search import search
from rhetra.analysis.summaries import summarize
from rhetra.analysis.transforms import Dependency, dependencies, relabel
from rhetra.annotation.agreement.report import Agreement, agree
from rhetra.annotation.filling import Additions, add_to_project
from rhetra.batch.chunking import chunk_corpus
from rhetra.batch.describing import corpus_statistics
from rhetra.batch.pairs import evaluate_pairs, label_pairs
from rhetra.batch.parsing import parse_corpus, parse_files
from rhetra.batch.scoring import analyze, evaluate_model, predict
from rhetra.batch.searching import count_hits
from rhetra.batch.writing import write
from rhetra.document import Chain, Document, Link, TopicMark
from rhetra.errors import Error, FormatError, InputError, ModelError, RhetraWarning
from rhetra.formats.joining import add_links
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.inference.bundled_segmenter import add_sentences, over_sentences
from rhetra.inference.loading import load
from rhetra.inference.parser import Parser
from rhetra.inputs.corpus import Corpus, read
from rhetra.inputs.progress import Progress
from rhetra.metrics.baselines import baseline
from rhetra.metrics.pairs import PairReport
from rhetra.metrics.report import Report, evaluate
from rhetra.metrics.score import Comparison, Score, compare
from rhetra.metrics.table import Table
from rhetra.relations import coarse_classes, gloss
from rhetra.render.drawing import draw
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Section, Span
from rhetra.tree import Node, Tree

_wire()

__all__ = [
    "Additions",
    "Agreement",
    "Chain",
    "ChainBridge",
    "Chunk",
    "Comparison",
    "Corpus",
    "Dependency",
    "Document",
    "Error",
    "FormatError",
    "Hit",
    "InputError",
    "Link",
    "LinkBridge",
    "ModelError",
    "Node",
    "PairReport",
    "Parser",
    "Progress",
    "Report",
    "RhetraWarning",
    "Score",
    "SecondaryEdge",
    "Section",
    "Signal",
    "Span",
    "Table",
    "TopicMark",
    "Tree",
    "__version__",
    "add_links",
    "add_sentences",
    "add_to_project",
    "agree",
    "analyze",
    "baseline",
    "bridge_chains",
    "bridge_links",
    "chunk",
    "chunk_corpus",
    "coarse_classes",
    "compare",
    "corpus_statistics",
    "count_hits",
    "dependencies",
    "draw",
    "evaluate",
    "evaluate_model",
    "evaluate_pairs",
    "from_dict",
    "gloss",
    "label_pairs",
    "load",
    "over_sentences",
    "parse_corpus",
    "parse_files",
    "predict",
    "read",
    "relabel",
    "search",
    "summarize",
    "to_dict",
    "write",
]
