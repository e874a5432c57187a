PYTHON ?= python3
DATA ?= data
BIN := .venv/bin
READY := .venv/ready
WEIGHTS ?= model/styleseam/weights
TRAIN := $(BIN)/python -m train
INTO := --output $(WEIGHTS) --work $(DATA)/work
WRITERS := --writers $(DATA)/genres/train --writers $(DATA)/writers
MORE_WRITERS := $(WRITERS) --writers $(DATA)/more-writers
STORIES := $(DATA)/machine/train/biscope_fiction.jsonl
EDITIONS := --data $(DATA)/pan25 --extra $(DATA)/pan24 --extra $(DATA)/pan23

.PHONY: demo app test lint check-install check-lowest weights results

demo: $(READY)
	$(BIN)/python predict.py -i examples/changes -o out/demo
	$(BIN)/python -m pan_eval changes -p out/demo -t examples/changes
	@echo 'Six invented problems measure nothing; docs/results.md has the real scores.'
	$(BIN)/styleseam analyze examples/allotment.md --html out/report.html

app: $(READY)
	$(BIN)/styleseam app

test: $(READY)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The second half installs the last commit, not the working tree.
check-install:
	$(PYTHON) tests/check_install.py

check-lowest:
	$(PYTHON) tests/check_install.py --lowest

# DATA is a folder with the corpora that docs/training.md lists. A killed run resumes.
# Each command adds its parts to WEIGHTS. The first makes the style part, which others are fitted on.
weights: $(READY)
	$(TRAIN) verifier $(WRITERS) --pairs $(DATA)/ling582/train.csv $(INTO) $(VERIFIER_OPTIONS)
	$(TRAIN) features $(WRITERS) --verifier $(WEIGHTS) --output $(WEIGHTS) $(FEATURES_OPTIONS)
	$(TRAIN) segmentation $(WRITERS) --verifier $(WEIGHTS) $(INTO) $(SEGMENTATION_OPTIONS)
	$(TRAIN) shuffled $(MORE_WRITERS) --stories $(STORIES) $(INTO) $(SHUFFLED_OPTIONS)
	$(TRAIN) machine --data $(DATA)/machine/train $(MORE_WRITERS) $(INTO) $(MACHINE_OPTIONS)
	$(TRAIN) changes $(EDITIONS) $(WRITERS) --verifier $(WEIGHTS) $(INTO) $(CHANGES_OPTIONS)
	$(TRAIN) router $(EDITIONS) $(WRITERS) --model $(WEIGHTS) --output $(WEIGHTS) $(ROUTER_OPTIONS)
	$(TRAIN) rates $(WRITERS) --model $(WEIGHTS) $(INTO) $(RATES_OPTIONS)
	$(TRAIN) classroom --writers $(DATA)/genres/train --segmenter $(WEIGHTS) --output $(WEIGHTS) $(CLASSROOM_OPTIONS)

results: $(READY)
	$(BIN)/python -m benchmarks --data $(DATA)

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[dev]"
	touch $@
