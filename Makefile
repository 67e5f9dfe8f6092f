PYTHON ?= python3
# The corpora that `make model`, `make fast-model` and `make benchmarks` read.
GUM ?= ../shared/data/gum
EDTC ?= ../shared/data/edtc
TREEBANKS ?= ../shared/data/treebanks
DISRPT ?= ../shared/data/disrpt
RETRIEVAL ?= ../shared/data/retrieval
DOCUMENTS ?= ../shared/data/documents
# `make texts` and `make multilingual-model` find all those corpora in this folder.
DATA ?= ../shared/data
NLTK_DATA ?= $(HOME)/nltk_data
# Options of experiments/teaching_texts.py, for sources besides NLTK's.
MORE_TEXTS ?=
RUN ?= ../rhetra-run

DEMO := .venv-demo/bin
DEV := .venv/bin
# A file stays in one process, since its tests share servers and trained models.
PARALLEL := --numprocesses 2 --dist loadfile

.PHONY: demo quick test lint texts model fast-model typed-treebanks multilingual-model large-model ranker heads partner benchmarks

demo: .venv-demo/installed
	@$(DEMO)/rhetra demo

quick: .venv/installed
	$(DEV)/pytest -q $(PARALLEL) -m "not heavy" $(addprefix --ignore=tests/,training integrations web)

test: lint
	$(DEV)/pytest $(PARALLEL)

lint: .venv/installed node_modules/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports
	npm run --silent lint

CORPORA = --train "$(GUM)" --train "$(EDTC)" --dev "$(GUM)" --dev "$(EDTC)"
TEACHING = $(CORPORA) --train "$(RUN)/texts.jsonl"
RECIPES := src/rhetra/training/recipes

texts: .venv/installed
	$(DEV)/pip install -q -c constraints.txt mwparserfromhell
	$(DEV)/python experiments/teaching_texts.py "$(DATA)" "$(NLTK_DATA)" --share 0.55 -o "$(RUN)/texts.jsonl" $(MORE_TEXTS)

# `fast` learns from a model of the recipe `default`, which is not shipped.
fast-model: texts
	$(DEV)/rhetra train default $(CORPORA) -o "$(RUN)/teacher.run"
	test -d "$(RUN)/teacher" || $(DEV)/rhetra export "$(RUN)/teacher.run" -o "$(RUN)/teacher"
	$(DEV)/rhetra train fast $(TEACHING) -o "$(RUN)/fast.run" \
		--set "teacher=$(RUN)/teacher" --set "notes=$$(cat $(RECIPES)/fast-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/fast.run" -o src/rhetra/models/fast

# `default` learns from the shipped `large`.
model: texts
	$(DEV)/rhetra train student $(TEACHING) -o "$(RUN)/default.run" \
		--set bfloat16=true --set "notes=$$(cat $(RECIPES)/student-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/default.run" -o src/rhetra/models/default

TYPED = $(RUN)/typed
typed-treebanks: .venv/installed
	$(DEV)/python experiments/typed_treebanks.py "$(DATA)" "$(TYPED)"

multilingual-model: typed-treebanks
	$(DEV)/rhetra train multilingual $(CORPORA) -o "$(RUN)/multilingual.run" \
		$(foreach language,russian chinese,--train "$(TYPED)/$(language)" --dev "$(TYPED)/$(language)") \
		--set bfloat16=true --set "notes=$$(cat $(RECIPES)/multilingual-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/multilingual.run" -o "$(RUN)/multilingual"
	$(DEV)/python experiments/pack_model.py "$(RUN)/multilingual.run" "$(RUN)/multilingual" src/rhetra/models/multilingual

large-model: .venv/installed
	$(DEV)/rhetra train large $(CORPORA) -o "$(RUN)/large.run" --device cpu \
		--set int8=true --set partner=default --set "notes=$$(cat $(RECIPES)/large-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/large.run" -o "$(RUN)/large"
	$(DEV)/python experiments/slim_model.py "$(RUN)/large"
	$(DEV)/python experiments/pack_model.py "$(RUN)/large.run" "$(RUN)/large" src/rhetra/models/large

# A new encoder needs a new salience head, so this follows `make model` or `make fast-model`.
ranker: .venv/installed
	$(DEV)/pip install -q -c constraints.txt rouge-score
	$(DEV)/python experiments/summary_ranker.py "$(GUM)" "$(RUN)/parses" --install

# So do the heads for signals and titles.
heads: .venv/installed
	for model in default fast; do \
		$(DEV)/rhetra add-heads $$model --train "$(GUM)" --dev "$(GUM)" -o src/rhetra/models/$$model || exit 1; done

# This follows any change to the folder of `default`, which is the partner of `large`.
partner: .venv/installed
	$(DEV)/python experiments/change_partner.py large "$(GUM)" "$(EDTC)"

benchmarks: typed-treebanks
	$(DEV)/pip install -q -c constraints.txt -r benchmarks/requirements.txt
	@missed=0; for benchmark in 'accuracy.py $(GUM) $(EDTC)' 'accuracy.py $(GUM) $(EDTC) --model fast' \
		'accuracy.py $(GUM) $(EDTC) --model large --other $(TREEBANKS)/umuc' \
		'speed.py $(GUM)' 'stages.py $(GUM)' footprint.py \
		'scaling.py $(GUM)' 'reading.py $(GUM)' 'summaries.py $(GUM)' 'outline.py $(GUM)' \
		'retrieval.py $(RETRIEVAL)' 'extraction.py $(GUM) $(DOCUMENTS)' \
		'signals.py $(GUM)' 'signals.py $(GUM) --model fast' 'pairs.py $(GUM) $(TREEBANKS) $(DISRPT)' \
		'languages.py $(GUM) $(TYPED)' 'pairs.py $(GUM) $(TREEBANKS) $(DISRPT) --model multilingual' \
		'proposals.py $(EDTC)' 'editing.py $(GUM)' 'viewer.py $(GUM)' service.py corpus.py; do \
		$(DEV)/python benchmarks/$$benchmark || missed=1; done; exit $$missed

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/pip install -q -e .
	touch $@

.venv/installed: pyproject.toml constraints.txt requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(DEV)/pip install -q -c constraints.txt -e ".[all]" -r requirements-dev.txt
	touch $@

node_modules/installed: package.json package-lock.json
	npm ci --ignore-scripts
	touch $@
