"""`large` and `multilingual`. The tests that parse need them downloaded, and never fetch them."""

import hashlib

import pytest
from support import STORY, assert_sound, make

import rhetra
from rhetra.inference.assembly.building import read_archive
from rhetra.inference.assembly.cache import cache_folder
from rhetra.inference.assembly.kit import read_plan
from rhetra.inference.locating import KITS
from rhetra.inference.model_folder import (
    BUNDLED,
    MANIFEST,
    PARTNER,
    TOKENIZER,
    WEIGHT_FILES,
    checksum,
    fingerprint,
    read_manifest,
)

CAUSES = {
    "German": ["Die Brücke wurde am 3. März gesperrt,", " weil Prüfer Risse fanden."],
    "Russian": ["Старый мост закрыли,", " потому что инспекторы нашли трещины."],
    "Chinese": ["因为检查员发现了裂缝，", "旧桥三月关闭了。"],
    "Japanese": ["検査員がひびを見つけたので、", "古い橋は三月に閉鎖された。"],
    "Arabic": ["أغلق الجسر القديم", " لأن المفتشين وجدوا شقوقا."],
    "Hindi": ["पुराना पुल बंद हो गया", " क्योंकि निरीक्षकों को दरारें मिलीं।"],
    "Greek": ["Η παλιά γέφυρα έκλεισε", " επειδή βρέθηκαν ρωγμές."],
}


def downloaded(name):
    if not (cache_folder() / f"{name}-{fingerprint(KITS[name])}").exists():
        pytest.skip(f"needs over 1 GB from the network; run `rhetra download {name}` first")
    return rhetra.load(name)


@pytest.fixture(scope="module")
def multilingual():
    return downloaded("multilingual")


@pytest.mark.parametrize(
    ("name", "repository", "copied"),
    [
        ("multilingual", "FacebookAI/xlm-roberta-base", []),
        ("large", "FacebookAI/roberta-large", [f"{PARTNER}/{MANIFEST}"]),
    ],
)
def test_a_kit_has_every_file_that_is_not_made_from_the_public_encoder(name, repository, copied):
    kit = KITS[name]
    contents = {path.name: path.read_bytes() for path in kit.iterdir()} | read_archive(kit)
    checksums = read_manifest(kit).checksums
    assert checksums.keys() - contents.keys() == {TOKENIZER, *WEIGHT_FILES, *copied}
    for file in checksums.keys() & contents.keys():
        assert hashlib.sha256(contents[file]).hexdigest() == checksums[file]
    assert read_plan(kit).repository == repository


def test_the_partner_of_large_is_the_default_model_as_it_is_bundled():
    """After a change to `default`, run `make large-model`: no user could assemble `large`."""
    expected = read_manifest(KITS["large"]).checksums[f"{PARTNER}/{MANIFEST}"]
    assert checksum(BUNDLED[read_plan(KITS["large"]).partner] / MANIFEST) == expected


@pytest.mark.heavy
def test_large_gives_every_layer():
    document = downloaded("large")(STORY)
    assert_sound(document, STORY)
    assert document.signals
    assert len(document.titles) == len(document.chains) > 0
    assert len(document.salience) == len(document.edus)


def test_the_english_model_names_it_and_downloads_nothing(parser, tmp_path, monkeypatch):
    monkeypatch.setenv("RHETRA_CACHE", str(tmp_path))
    with pytest.warns(rhetra.RhetraWarning, match="`multilingual` parses other languages"):
        parser("".join(CAUSES["Russian"]))
    assert list(tmp_path.iterdir()) == []


def test_a_treebank_in_another_language_gets_sentences_from_its_punctuation():
    edus = ["Мост закрыли,", "Иван нашёл трещины.", "мы ждём", "Паром ходит редко."]
    sentences = rhetra.add_sentences(make(edus)).sentences
    assert [sentence.text for sentence in sentences] == [" ".join(edus[:2]), " ".join(edus[2:])]


@pytest.mark.heavy
@pytest.mark.parametrize("clauses", CAUSES.values(), ids=CAUSES)
def test_it_finds_a_cause_and_gives_no_warning(multilingual, clauses):
    document = multilingual("".join(clauses))
    assert [edu.text for edu in document.edus] == [clause.strip() for clause in clauses]
    assert len(document.sentences) == 1
    assert document.tree.root.relation.startswith("causal")
