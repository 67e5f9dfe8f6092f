from playwright.sync_api import expect
from support import HANDBOOK, STORY

PATIENCE = 60_000


def shown(page, words):
    viewer = page.frame_locator("iframe").locator("body")
    expect(viewer).to_contain_text(words, use_inner_text=True, timeout=PATIENCE)


def test_a_pasted_text_is_shown_in_the_viewer_and_nothing_else_is_fetched(server, page):
    fetched, complaints = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(server.url)
    page.get_by_role("button", name="Try an example").click()
    shown(page, "The old footbridge closed")
    page.get_by_label("Text", exact=True).fill(STORY)
    page.keyboard.press("Control+Enter")
    shown(page, "The lighthouse keeper retired")
    assert fetched == [f"{server.url}/{path}" for path in ("", "paste_files.js", "view", "view")]
    viewer = page.frame_locator("iframe")
    viewer.get_by_text("RST diagram", exact=True).click()
    with page.expect_download() as saved:
        viewer.get_by_role("button", name="Save PNG").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    assert complaints == []


def test_markup_in_a_text_stays_text(server, page):
    page.goto(server.url)
    page.get_by_label("Text", exact=True).fill("</script><img src=x onerror=boom()>")
    page.get_by_role("button", name="Parse").click()
    shown(page, "onerror=boom()")
    assert page.frame_locator("iframe").locator("img").count() == 0


def test_problems_are_told_and_the_text_is_kept(serve, page):
    server = serve("--jobs", 1, "--max-length", 80)
    page.goto(server.url)
    box, alert = page.get_by_label("Text", exact=True), page.get_by_role("alert")
    for text, problem in [
        (" ", "no text yet"),
        ("Le chat est dans la maison avec les enfants et le chien.", "not look like English"),
        (STORY, "past the limit of 80"),
    ]:
        box.fill(text)
        page.get_by_role("button", name="Parse").click()
        expect(alert).to_contain_text(problem, timeout=PATIENCE)
    server.process.kill()
    server.process.wait()
    page.get_by_role("button", name="Parse").click()
    expect(alert).to_contain_text("does not answer")
    expect(box).to_have_value(STORY)


def test_a_file_can_be_chosen_or_dropped(server, page):
    page.goto(server.url)
    with page.expect_file_chooser() as dialog:
        page.get_by_role("button", name="Open a file").click()
    dialog.value.set_files(HANDBOOK)
    shown(page, "The pump draws rainwater")
    dropped = page.evaluate_handle(
        """() => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(["%PDF-1.4 and no more"], "torn.pdf"));
          return transfer;
        }"""
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": dropped})
    expect(page.get_by_role("alert")).to_contain_text("torn.pdf", timeout=PATIENCE)
