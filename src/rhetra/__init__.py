"""Rhetra tells how a text hangs together: its clauses, its RST tree and its topic chains.

The names in `__all__` are public; the modules under `rhetra` are not.
"""

from rhetra.agreement.report import Agreement, agree
from rhetra.applications.chunks import Chunk, chunk
from rhetra.applications.summaries import summarize
from rhetra.bridge import ChainBridge, LinkBridge, bridge_chains, bridge_links
from rhetra.document import Chain, Document, Link
from rhetra.errors import Error, FormatError, InputError, ModelError, RhetraWarning
from rhetra.formats.corpora import read
from rhetra.formats.joining import add_links
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.loading import load
from rhetra.metrics.baselines import baseline
from rhetra.metrics.report import Report, evaluate
from rhetra.metrics.score import Comparison, Score, compare
from rhetra.parser import Parser
from rhetra.relations import coarse_classes, gloss
from rhetra.render.drawing import draw
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Span
from rhetra.table import Table
from rhetra.transforms import Dependency, dependencies, relabel
from rhetra.tree import Node, Tree
from rhetra.treebanks import add_sentences, analyze, over_sentences, write
from rhetra.version import __version__

__all__ = [
    "Agreement",
    "Chain",
    "ChainBridge",
    "Chunk",
    "Comparison",
    "Dependency",
    "Document",
    "Error",
    "FormatError",
    "InputError",
    "Link",
    "LinkBridge",
    "ModelError",
    "Node",
    "Parser",
    "Report",
    "RhetraWarning",
    "Score",
    "SecondaryEdge",
    "Signal",
    "Span",
    "Table",
    "Tree",
    "__version__",
    "add_links",
    "add_sentences",
    "agree",
    "analyze",
    "baseline",
    "bridge_chains",
    "bridge_links",
    "chunk",
    "coarse_classes",
    "compare",
    "dependencies",
    "draw",
    "evaluate",
    "from_dict",
    "gloss",
    "load",
    "over_sentences",
    "read",
    "relabel",
    "summarize",
    "to_dict",
    "write",
]
