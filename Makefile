PYTHON ?= python3
# The corpora that `make model`, `make fast-model` and `make benchmarks` read.
GUM ?= ../shared/data/gum
EDTC ?= ../shared/data/edtc
NLTK_DATA ?= $(HOME)/nltk_data
RUN ?= ../rhetra-run

DEMO := .venv-demo/bin
DEV := .venv/bin

.PHONY: demo test lint model fast-model benchmarks

demo: .venv-demo/installed
	@$(DEMO)/rhetra demo

test: lint
	$(DEV)/pytest

lint: .venv/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

model: .venv/installed
	$(DEV)/rhetra train default --train "$(GUM)" --train "$(EDTC)" --dev "$(GUM)" --dev "$(EDTC)" \
		-o "$(RUN)/default" --set "notes=$$(cat src/rhetra/training/recipes/default-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/default" -o src/rhetra/models/default

fast-model: .venv/installed
	$(DEV)/python experiments/teaching_texts.py "$(NLTK_DATA)" "$(GUM)" "$(EDTC)" -o "$(RUN)/texts.jsonl"
	$(DEV)/rhetra train fast --train "$(GUM)" --train "$(EDTC)" --train "$(RUN)/texts.jsonl" \
		--dev "$(GUM)" --dev "$(EDTC)" \
		-o "$(RUN)/fast" --set "notes=$$(cat src/rhetra/training/recipes/fast-notes.txt)"
	$(DEV)/rhetra export "$(RUN)/fast" -o src/rhetra/models/fast

benchmarks: .venv/installed
	$(DEV)/pip install -q -c constraints.txt -r benchmarks/requirements.txt
	@missed=0; for benchmark in 'accuracy.py $(GUM) $(EDTC)' 'accuracy.py $(GUM) $(EDTC) --model fast' \
		'speed.py $(GUM)' 'stages.py $(GUM)' footprint.py \
		'scaling.py $(GUM)' 'reading.py $(GUM)' 'applications.py $(GUM)' \
		'proposals.py $(EDTC)' 'viewer.py $(GUM)' service.py corpus.py; do \
		$(DEV)/python benchmarks/$$benchmark || missed=1; done; exit $$missed

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/pip install -q -e .
	touch $@

.venv/installed: pyproject.toml constraints.txt requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(DEV)/pip install -q -c constraints.txt -e ".[all]" -r requirements-dev.txt
	touch $@
