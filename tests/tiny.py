"""A tiny encoder, treebank and recipe, so that the whole of training runs in seconds."""

import random
from dataclasses import replace

import torch
from support import linked, make
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from rhetra.formats.assembly import Unit
from rhetra.span import spans_from_starts

THINGS = ["gate", "pump", "barn", "fence", "well", "shed", "hive", "cart"]
CLAUSES = {"because": ("NS", "cause"), "although": ("NS", "concession"), "and": ("NN", "list")}
CHINESE_CLAUSES = {"因为": ("NS", "cause"), "虽然": ("NS", "concession")}
RECIPE = """
encoder = {encoder!r}
language = "en"
layers = 2
frozen_layers = 1
mixed_layers = [1, 2]
window = 48
tree_heads = 2
link_heads = 2
dropout = 0.05

[[stages]]
name = "encoder"
parts = ["encoder", "units", "trees.0"]
epochs = 4
head_rate = 3e-3

[[stages]]
name = "trees"
parts = ["trees.1"]
epochs = 3
head_rate = 3e-3

[[stages]]
name = "links"
parts = ["links"]
epochs = 4
head_rate = 3e-3
"""


def treebank(count, seed):
    """Sentences of two clauses, whose connective gives their relation, in a sequence."""
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        size = rng.randint(2, 5)
        units, rows = [], [(0, 2 * size, "NN", "sequence")]
        for index in range(size):
            connective = rng.choice(list(CLAUSES))
            units.append(Unit(f"We fixed the {rng.choice(THINGS)}", index == 2))
            units.append(Unit(f"{connective} the {rng.choice(THINGS)} was old."))
            rows.append((2 * index, 2 * index + 2, *CLAUSES[connective]))
        document = make(units, rows, id=f"tree-{seed}-{number}")
        starts = [edu.start for edu in document.edus[::2]]
        documents.append(replace(document, sentences=spans_from_starts(document.text, starts)))
    return documents


def chinese_treebank(count, seed):
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        size = rng.randint(2, 6)
        units, rows = [], [(0, 2 * size, "NN", "sequence")]
        for index in range(size):
            connective = rng.choice(list(CHINESE_CLAUSES))
            units.append(Unit(f"我们 修 了 {rng.choice('门车桥井船')} ，"))
            units.append(Unit(f"{connective} {rng.choice('门车桥井船')} 旧 了 。"))
            rows.append((2 * index, 2 * index + 2, *CHINESE_CLAUSES[connective]))
        documents.append(make(units, rows, id=f"zh-{seed}-{number}"))
    return documents


def conllu(count, seed):
    """The treebank's sentences, with tags and dependencies."""
    tags = ["PRON", "VERB", "DET", "NOUN", "SCONJ", "DET", "NOUN", "AUX", "ADJ", "PUNCT"]
    heads = [2, 0, 4, 2, 9, 7, 9, 9, 2, 2]
    names = ["nsubj", "root", "det", "obj", "mark", "det", "nsubj", "cop", "advcl", "punct"]
    lines = []
    for document in treebank(count, seed):
        for sentence in document.sentences:
            words = sentence.text.replace(".", f" .{seed}").split()
            for index, (word, *rest) in enumerate(zip(words, tags, heads, names, strict=True), 1):
                lines.append("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(index, word, *rest))
            lines.append("")
    return "\n".join(lines)


def link_corpus(count, seed):
    """Each sentence links to the next one about the same thing."""
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        things = rng.choices(rng.sample(THINGS, 4), k=7)
        pairs = [(i, things.index(t, i + 1)) for i, t in enumerate(things) if t in things[i + 1 :]]
        sentences = [f"We saw the {thing}." for thing in things]
        documents.append(linked(sentences, pairs, id=f"links-{seed}-{number}"))
    return documents


def save_encoder(folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([" " + d.text for d in treebank(20, 0)], trainer)
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        cls_token="<s>",
        pad_token="<pad>",
        sep_token="</s>",
        unk_token="<unk>",
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=130,
        initializer_range=0.1,
    )
    RobertaModel(config).save_pretrained(folder)


def save_bert(folder, family="bert", extra_marks=()):
    """Two layers, and whole words or Chinese characters as tokens."""
    texts = [d.text for d in treebank(20, 0) + link_corpus(5, 0) + chinese_treebank(20, 0)]
    marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    normalizer, splitter = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    words = splitter.pre_tokenize_str(normalizer.normalize_str(" ".join(texts) + ","))
    vocabulary = {
        w: i for i, w in enumerate([*marks, *extra_marks, *sorted({word for word, _ in words})])
    }
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    names = dict(zip(("pad_token", "unk_token", "cls_token", "sep_token"), marks, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        family,
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=96,
        initializer_range=0.1,
        **{"intermediate_size" if family == "bert" else "hidden_dim": 32},
    )
    AutoModel.from_config(config).save_pretrained(folder)
