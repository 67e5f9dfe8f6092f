import pytest

from rhetra.render.drawing import draw


@pytest.fixture
def show(page, tmp_path):
    """Write the viewer and open the file. Asking for anything else fails the test."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_default_timeout(20_000)

    def opened(documents, **options):
        draw(documents, tmp_path / "viewer.html", **options)
        page.goto((tmp_path / "viewer.html").as_uri())
        return page

    yield opened
    assert {url for url in requests if not url.startswith(("data:", "blob:"))} <= {
        (tmp_path / "viewer.html").as_uri()
    }
