import os
import shutil
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import rhetra

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

HEAVY_FIXTURES = {"browser", "tiny_inputs"}
BROWSER_COMMANDS = {
    "Chromium": ("chromium", "chromium-browser"),
    "Firefox": ("firefox", "firefox-esr"),
}


def pytest_addoption(parser):
    parser.addoption(
        "--firefox", action="store_true", help="Run the page tests in Firefox, not in Chromium."
    )


def pytest_collection_modifyitems(items):
    """A test that needs a browser or a trained model is heavy, without having to say so."""
    for item in items:
        if HEAVY_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.heavy)


@pytest.fixture(scope="session")
def parser():
    """The bundled model."""
    return rhetra.load()


@pytest.fixture(scope="session")
def tiny_inputs(tmp_path_factory):
    import tiny

    folder = tmp_path_factory.mktemp("tiny")
    tiny.save_encoder(folder / "encoder")
    (folder / "recipe.toml").write_text(tiny.RECIPE.format(encoder=str(folder / "encoder")))
    rhetra.write(tiny.treebank(20, 0) + tiny.link_corpus(20, 0), folder / "data" / "train.jsonl")
    rhetra.write(tiny.treebank(6, 1) + tiny.link_corpus(6, 1), folder / "data" / "dev.jsonl")
    return SimpleNamespace(
        recipe=folder / "recipe.toml", data=folder / "data", encoder=folder / "encoder"
    )


@pytest.fixture(scope="session")
def tiny_model(tiny_inputs, tmp_path_factory):
    """A run and its export, made by the commands that make the bundled model."""
    import torch

    from rhetra.cli import app

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("trained")
    run, model, data = str(folder / "run"), str(folder / "model"), str(tiny_inputs.data)
    training = ["train", str(tiny_inputs.recipe), "--train", data, "--dev", data, "-o", run]
    app(training, standalone_mode=False)
    app(["export", run, "-o", model], standalone_mode=False)
    return SimpleNamespace(run=folder / "run", folder=folder / "model")


@pytest.fixture(scope="session")
def adapted_model(tiny_inputs, tmp_path_factory):
    """A run of the recipe `multilingual` on the tiny encoder, and its export."""
    import torch

    from rhetra import training

    torch.set_num_threads(1)
    folder, data = tmp_path_factory.mktemp("adapted"), tiny_inputs.data
    shape = {"layers": 2, "frozen_layers": 1, "mixed_layers": [2], "window": 48, "link_heads": 1}
    settings = {"encoder": tiny_inputs.encoder, "epochs": 2, "encoder_rate": 0.01, **shape}
    settings["bfloat16"] = True
    training.train("multilingual", train=data, dev=data, output=folder / "run", settings=settings)
    training.export(folder / "run", folder / "model")
    return SimpleNamespace(run=folder / "run", folder=folder / "model")


@pytest.fixture(scope="session")
def tiny_parser(tiny_model):
    return rhetra.load(tiny_model.folder, threads=2)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `rhetra` in this process; give its exit status, its output and its messages."""
    from rhetra.cli import main

    def call(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["rhetra", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=exit.value.code, out=out, err=err)

    return call


@pytest.fixture(scope="module")
def browser(pytestconfig):
    """Playwright's event loop is in the way of other tests, so it lives for one module."""
    name = "Firefox" if pytestconfig.getoption("firefox") else "Chromium"
    program = next(filter(None, map(shutil.which, BROWSER_COMMANDS[name])), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The browser tests need {name} on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if name == "Firefox":
            # This channel drives a stock Firefox, through WebDriver BiDi.
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A new tab. An error in one of its scripts fails the test."""
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda found: errors.append(found.error))
        yield context.new_page()
    assert errors == []
