"""The page of a search's hits."""

from support import make
from viewer_support import is_in_sight

import rhetra


def test_each_hit_opens_its_node_by_mouse_and_by_key(page, command, tmp_path):
    filler = [f"Line {number} goes by." for number in range(80)]
    long = make(
        [*filler, "Snow fell,", "so <b>we</b> swept."],
        [(0, 82, "NN", "list"), (80, 82, "SN", "cause")],
        id="yard",
    )
    short = make(["It cracked", "as it cooled."], [(0, 2, "NS", "cause")], id="kiln")
    rhetra.write([short, long], tmp_path / "corpus.jsonl")
    command("search", tmp_path / "corpus.jsonl", "-r", "cause", "-o", tmp_path / "hits.html")
    page.goto((tmp_path / "hits.html").as_uri())
    hits, chooser = page.get_by_label("Hits").get_by_role("button"), page.get_by_label("Document")
    assert (hits.count(), chooser.input_value()) == (2, "kiln")
    hits.filter(has_text="so <b>we</b> swept.").click()
    assert chooser.input_value() == "yard"
    assert "cause" in page.locator("#details").inner_text()
    assert is_in_sight(page.locator("main").get_by_text("Snow fell,").first)
    page.keyboard.press("ArrowUp")
    assert chooser.input_value() == "kiln"


def test_a_search_with_no_hits_writes_no_page(command, tmp_path):
    rhetra.write(make(["Snow fell", "all day."], [(0, 2, "NS", "cause")]), tmp_path / "a.json")
    done = command("search", tmp_path / "a.json", "--nucleus", "rain", "-o", tmp_path / "hits.html")
    assert "Nothing was found" in done.err
    assert not (tmp_path / "hits.html").exists()
