"""Rhetra tells how a text hangs together: its clauses, its RST tree and its topic chains.

The names in `__all__` are public; the modules under `rhetra` are not.
"""

from rhetra._helpers.version import __version__
from rhetra._wiring import wire as _wire
from rhetra.analysis.bridge import ChainBridge, LinkBridge, bridge_chains, bridge_links
from rhetra.analysis.chunks import Chunk, chunk
from rhetra.analysis.summaries import summarize
from rhetra.analysis.transforms import Dependency, dependencies, relabel
from rhetra.annotation.agreement.report import Agreement, agree
from rhetra.document import Chain, Document, Link
from rhetra.errors import Error, FormatError, InputError, ModelError, RhetraWarning
from rhetra.formats.joining import add_links
from rhetra.formats.json_format import from_dict, to_dict
from rhetra.inference.loading import load
from rhetra.inference.parser import Parser
from rhetra.inference.treebanks import add_sentences, analyze, over_sentences, write
from rhetra.inputs.corpora import read
from rhetra.metrics.baselines import baseline
from rhetra.metrics.report import Report, evaluate
from rhetra.metrics.score import Comparison, Score, compare
from rhetra.metrics.table import Table
from rhetra.relations import coarse_classes, gloss
from rhetra.render.drawing import draw
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Span
from rhetra.tree import Node, Tree

_wire()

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
