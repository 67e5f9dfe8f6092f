"""The multilingual model. The tests that parse need it downloaded, and never fetch it."""

import hashlib

import pytest
from support import make

import rhetra
from rhetra.inference.assembly.building import read_archive
from rhetra.inference.assembly.cache import cache_folder
from rhetra.inference.assembly.kit import read_plan
from rhetra.inference.locating import KITS
from rhetra.inference.model_folder import TOKENIZER, WEIGHT_FILES, fingerprint, read_manifest

KIT = KITS["multilingual"]
CAUSES = {
    "German": ["Die Brücke wurde am 3. März gesperrt,", " weil Prüfer Risse fanden."],
    "Russian": ["Старый мост закрыли,", " потому что инспекторы нашли трещины."],
    "Chinese": ["因为检查员发现了裂缝，", "旧桥三月关闭了。"],
    "Japanese": ["検査員がひびを見つけたので、", "古い橋は三月に閉鎖された。"],
    "Arabic": ["أغلق الجسر القديم", " لأن المفتشين وجدوا شقوقا."],
    "Hindi": ["पुराना पुल बंद हो गया", " क्योंकि निरीक्षकों को दरारें मिलीं।"],
    "Greek": ["Η παλιά γέφυρα έκλεισε", " επειδή βρέθηκαν ρωγμές."],
}


@pytest.fixture(scope="module")
def multilingual():
    if not (cache_folder() / f"multilingual-{fingerprint(KIT)}").exists():
        pytest.skip("needs 1.1 GB from the network; run `rhetra download multilingual` first")
    return rhetra.load("multilingual")


def test_the_kit_has_every_file_that_is_not_made_from_the_public_encoder():
    contents = {path.name: path.read_bytes() for path in KIT.iterdir()} | read_archive(KIT)
    checksums = read_manifest(KIT).checksums
    assert checksums.keys() - contents.keys() == {TOKENIZER, *WEIGHT_FILES}
    for name in checksums.keys() & contents.keys():
        assert hashlib.sha256(contents[name]).hexdigest() == checksums[name]
    assert read_plan(KIT).repository == "FacebookAI/xlm-roberta-base"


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
