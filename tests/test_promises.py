"""Programs written against a release keep working, and what they stored keeps opening.

Nothing in tests/released is ever changed: each file was made by the release that it names.
"""

import json
import pickle

import public_surface
import pytest
from support import RELEASED

import rhetra

SURFACES = sorted(RELEASED.glob("surface-*.json"))
each_release = pytest.mark.parametrize(
    "released", [json.loads(path.read_bytes()) for path in SURFACES], ids=[p.stem for p in SURFACES]
)


def takes_the_same_calls(old, new):
    """Positional arguments keep their places, all keep their defaults, and new ones have one."""
    positional = [argument for argument in old if argument[1] == "POSITIONAL_OR_KEYWORD"]
    added = [argument for argument in new if argument not in old]
    return (
        new[: len(positional)] == positional
        and all(argument in new for argument in old)
        and all(default is not None for _, _, default in added)
    )


@pytest.mark.heavy
@each_release
def test_names_keep_their_arguments(released):
    today = public_surface.names()
    assert released["names"].keys() - today.keys() == set()
    changed = [
        name
        for name, arguments in released["names"].items()
        if arguments is not None and not takes_the_same_calls(arguments, today[name])
    ]
    assert changed == []


@each_release
def test_flags_keep_their_defaults(released):
    assert released["flags"].items() - public_surface.flags().items() == set()


@each_release
def test_routes_keep_their_fields(released):
    assert set(released["routes"]) - set(public_surface.routes()) == set()


@each_release
def test_recipes_keep_their_keys(released):
    assert set(released["keys"]) - set(public_surface.recipe_keys()) == set()


def test_pickled_results_open_whole():
    stored = pickle.loads((RELEASED / "results-7ee2687.pickle").read_bytes())
    parsed, marked = stored["documents"]
    assert [parsed] == rhetra.read(RELEASED / "parsed-v1.json")
    assert [marked] == rhetra.read(RELEASED / "document-v1.json")
    assert rhetra.from_dict(rhetra.to_dict(marked)) == marked
    assert stored["chains"] == parsed.chains
    assert stored["nodes"] == list(parsed.tree.walk())
    assert stored["dependencies"] == rhetra.dependencies(parsed.tree)
    assert stored["link_bridges"] == rhetra.bridge_links(parsed)
    assert stored["chain_bridges"] == rhetra.bridge_chains(parsed)
    assert stored["table"] == rhetra.analyze([parsed], [parsed], "relation")
    assert stored["report"].full.f1 == 100
    assert stored["agreement"].merged[0].text == parsed.text
    for chunk in stored["chunks"]:
        assert chunk == rhetra.Chunk(chunk.start, chunk.end, chunk.text, chunk.context)


def test_a_model_folder_of_version_1_still_parses():
    gold = rhetra.read(RELEASED / "shared-encoder-v1.dev.jsonl")
    parser = rhetra.load(RELEASED / "shared-encoder-v1")
    report = rhetra.evaluate(gold, [parser(document.text, id=document.id) for document in gold])
    assert (report.segmentation.f1, report.full.f1) == (100, 100)
