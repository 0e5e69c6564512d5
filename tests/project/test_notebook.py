from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "study.ipynb"


def test_the_notebook_goes_from_its_own_agent_to_a_table_a_figure_and_a_post_mortem(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the user's own kernels and start-up files stay out
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=600, startup_timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    _, _, table, chart, story, causes, mistakes = (cell.outputs[-1] if cell.outputs else None for cell in cells)
    assert "shopkeeper tier=2" in table.data["text/html"]
    assert "shopkeeper tier=2" in chart.data["image/svg+xml"]
    assert r"\begin{tabular}" in (tmp_path / "table.tex").read_text()
    assert (tmp_path / "cash.pdf").read_bytes().startswith(b"%PDF")
    assert "Subscribers peaked" in story.text
    assert causes.data["text/plain"].splitlines()[1].startswith(("service", "support"))
    assert "leave it out" in mistakes.data["text/plain"]
