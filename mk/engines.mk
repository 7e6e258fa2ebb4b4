# make test-engines: plays all three games from C# and from C++, and compares them with Python.
# Where .NET is missing it comes from conda-forge, which needs micromamba. CMake comes from pip.

DOTNET_HOME := $(abspath build/tools/dotnet)
ENGINES_PATH := $(abspath $(VENV))/bin:$(PATH):$(DOTNET_HOME)/lib/dotnet

.PHONY: test-engines
test-engines: installed
	$(VENV)/bin/pip install -q cmake
	PATH="$(ENGINES_PATH)" command -v dotnet \
		|| micromamba create -q -y -p $(DOTNET_HOME) -c conda-forge 'dotnet-sdk=8'
	PATH="$(ENGINES_PATH)" $(VENV)/bin/pytest tests/engines/check_engines.py
