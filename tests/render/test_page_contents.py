"""The viewer's list of sections."""

from support import HANDBOOK, make
from viewer_support import is_in_sight


def test_the_contents_lead_to_a_section_and_follow_the_selection(show, parser):
    page = show(parser.from_file(HANDBOOK))
    page.set_viewport_size({"width": 1000, "height": 450})
    contents = page.get_by_label("Contents")
    titles = contents.locator("option").all_text_contents()
    assert titles[1:4] == ["Greenhouse handbook", "\u2003Watering", "\u2003\u2003When to water"]
    contents.select_option(index=titles.index("\u2003Pests"))
    assert is_in_sight(page.get_by_text("We do not spray").first)
    assert "organization-heading" in page.locator("#details").inner_text()
    page.get_by_role("searchbox").fill("rainwater")
    assert contents.locator("option:checked").text_content().strip() == "The pump"


def test_a_text_with_no_headings_has_no_list(show):
    assert show(make(["It rained."])).get_by_label("Contents").is_hidden()
