# make docs: the manual as a searchable site in build/site, with an API reference from the docstrings.

# The pages, and the files that they link to, keep their places.
MANUAL := README.md CONTRIBUTING.md docs engines examples include tests/fourth_game.rs \
	python/wingbeat/decks python/wingbeat/views.py
MODULES := wingbeat $(addprefix wingbeat.,lab views adapters.gymnasium adapters.pettingzoo adapters.openspiel)

.PHONY: docs
docs: installed
	$(VENV)/bin/pip install -q --group docs
	rm -rf build/manual && mkdir -p build/manual
	tar -c $(MANUAL) | tar -x -C build/manual
	$(VENV)/bin/pdoc --docformat google --no-show-source --template-directory mk/pdoc \
		--output-directory build/manual/reference $(MODULES)
	$(VENV)/bin/mkdocs build --quiet --strict
	@echo "Read it with: $(PYTHON) -m http.server --bind 127.0.0.1 --directory build/site"
