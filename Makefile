VENV := .venv
BIN := $(VENV)/bin
# Without PYTHON=, an environment that was made here keeps its Python.
PYTHON ?= $(if $(wildcard $(VENV)/.python-*),$(BIN)/python,python3)

version = $(shell $(1) -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null)
VERSION := $(call version,$(PYTHON))
CREATED := $(VENV)/.python-$(VERSION)
PIPELINES := $(patsubst %/pyproject.toml,%,$(wildcard pipelines/*/pyproject.toml))
EXTRAS := dev,documents,langchain,llamaindex,paper,parquet,ray,serve
# rouge_score is pure Python, and has no wheel.
INSTALL := $(BIN)/pip install --quiet --constraint requirements.txt --no-compile \
	--only-binary :all: --no-binary rouge_score

.PHONY: demo install test lint

demo: $(VENV)/.parsing
	$(BIN)/c2r parse examples/ferry.txt --model en_c2rnet_fast

install: $(VENV)/.everything

test: install
	$(BIN)/python -m pytest -q

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(CREATED):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || \
		{ echo "Python 3.14 or later is needed: name one, as in PYTHON=python3.15" >&2; exit 1; }
	$(PYTHON) -m venv $(if $(filter-out $(VERSION),$(call version,$(BIN)/python)),--clear) $(VENV)
	@rm -f $(VENV)/.python-*
	@touch $@

$(VENV)/.parsing: $(CREATED) requirements.txt setup.cfg
	$(INSTALL) -e . -e pipelines/en_c2rnet_fast
	@touch $@

$(VENV)/.everything: $(CREATED) requirements.txt setup.cfg $(PIPELINES:=/pyproject.toml)
	$(INSTALL) -e '.[$(EXTRAS)]' $(addprefix -e ,$(PIPELINES))
	@touch $@ $(VENV)/.parsing
