PYTHON ?= python3
# The corpora that `make model` and `make benchmarks` read.
GUM ?= ../shared/data/gum
EDTC ?= ../shared/data/edtc
RUN ?= ../rhetra-run

DEMO := .venv-demo/bin
DEV := .venv/bin

.PHONY: demo test lint model benchmarks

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
		-o "$(RUN)" --set "notes=$$(cat src/rhetra/training/recipes/bundled-notes.txt)"
	$(DEV)/rhetra export "$(RUN)" -o src/rhetra/models/default

benchmarks: .venv/installed
	$(DEV)/pip install -q -c constraints.txt -r benchmarks/requirements.txt
	@missed=0; for benchmark in 'accuracy.py $(GUM) $(EDTC)' 'speed.py $(GUM)' footprint.py \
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
