"""The manual's links and tables, and the README's Python."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "README.extended", *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"(?m)^#+ +(.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", without_code)


def dead_links(page):
    dead = []
    for link in relative_links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    return dead


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "## Kepler's `solution`\n```sh\n# comment\n```\n"
        "[a](#keplers-solution) [b](page.md#comment) ![c](gone.svg) [d](https://example.org)\n"
    )
    assert dead_links(page) == ["page.md#comment", "gone.svg"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_dead(page):
    assert dead_links(page) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_rows_of_a_table_have_the_same_columns(page):
    for table in re.findall(r"(?m)(?:^\|.*\n)+", prose(page)):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1, table


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in relative_links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}


def test_the_readmes_python_plots_three_radii(monkeypatch):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    figure = plt.figure()
    exec(code, {})
    inner, half, outer = (line.get_ydata() for line in figure.gca().lines)
    plt.close(figure)
    assert len(half) == 11
    assert np.all((inner > 0) & (inner < half) & (half < outer))
