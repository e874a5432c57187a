PYTHON ?= python3
DATA ?= data
BIN := .venv/bin
READY := .venv/ready
WEIGHTS := model/styleseam/weights
WRITERS := --writers $(DATA)/genres/train --writers $(DATA)/writers
EDITIONS := --data $(DATA)/pan25 --extra $(DATA)/pan24 --extra $(DATA)/pan23

.PHONY: demo test lint check-install weights results

demo: $(READY)
	$(BIN)/python predict.py -i examples/changes -o out/demo
	$(BIN)/python -m pan_eval changes -p out/demo -t examples/changes
	@echo 'Six invented problems measure nothing; docs/results.md has the real scores.'
	$(BIN)/styleseam analyze examples/allotment.md --html out/report.html

test: $(READY)
	$(BIN)/python -m pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The second half installs the last commit, not the working tree.
check-install:
	$(PYTHON) tests/check_install.py

# DATA is a folder with the corpora that docs/training.md lists. A killed run resumes.
weights: $(READY)
	$(BIN)/python -m train verifier $(WRITERS) --pairs $(DATA)/ling582/train.csv --output $(WEIGHTS)/verifier --work $(DATA)/work
	$(BIN)/python -m train features $(WRITERS) --output $(WEIGHTS)/attribution
	$(BIN)/python -m train segmentation $(WRITERS) --output $(WEIGHTS)/segmentation --work $(DATA)/work
	$(BIN)/python -m train shuffled $(WRITERS) --output $(WEIGHTS)/shuffled --work $(DATA)/work
	$(BIN)/python -m train changes $(EDITIONS) $(WRITERS) --output $(WEIGHTS)/changes --work $(DATA)/work

results: $(READY)
	$(BIN)/python -m benchmarks --data $(DATA)

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[dev]"
	touch $@
