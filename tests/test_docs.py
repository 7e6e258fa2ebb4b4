"""The README and docs/: every example runs, every link leads somewhere, every name is listed."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wingbeat as wb

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# By test_install.py, clusters.py and capi/. The Rust blocks are doctests.
RUN_ELSEWHERE = ("make ", "pip ", "dask ")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def as_python(language, text):
    """A block as Python. A command that asks for a move is given the first one, and no more."""
    if language == "python":
        return text
    if language not in ("sh", "console") or text.removeprefix("$ ").startswith(RUN_ELSEWHERE):
        return ""
    lines = text.replace("\\\n", "").splitlines()
    commands = lines if language == "sh" else [line[2:] for line in lines if line[:2] == "$ "]
    call = "subprocess.run({!r}, shell=True, check=True, input=b'1\\n')\n"
    return "".join(map(call.format, commands))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(as_python(*block) for block in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_examples_run_in_order(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = "import subprocess\n" + "".join(as_python(*block) for block in blocks(page))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_tables_rows_are_equally_wide(page):
    for table in re.findall(r"(?:^\|.*\n)+", prose(page), re.MULTILINE):
        assert len({row.replace(r"\|", "").count("|") for row in table.splitlines()}) == 1, table


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in prose(PAGES[0])] == []


def test_the_site_lists_every_page():
    listed = re.findall(r"docs/(\w+\.md)", (ROOT / "mkdocs.yml").read_text())
    assert sorted(listed) == [page.name for page in PAGES[1:]]


@pytest.mark.parametrize("name", wb.__all__)
def test_the_reference_lists_every_public_name(name):
    text, thing = prose(ROOT / "docs" / "api.md"), getattr(wb, name)
    assert re.search(rf"`{name}[`(]", text)
    if inspect.isclass(thing) and not issubclass(thing, Exception):
        section = text.partition(f"## `{name}`")[2].partition("\n## ")[0]
        members = [member for member in vars(thing) if not member.startswith("_")]
        assert [member for member in members if not re.search(rf"`{member}[`(]", section)] == []
