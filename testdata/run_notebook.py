"""Executes a notebook in the working folder, and prints each cell's output as JSON, by the cell's id."""

import json
import sys

import nbformat
from nbclient import NotebookClient

# The figure stays in the kernel, and its words can be checked where its pixels cannot.
FIGURE_WORDS = """
from matplotlib.text import Text
if "figure" in globals():
    print(*(t.get_text() for t in figure.findobj(Text)), sep="\\n")
"""


def shown(output):
    data = output.get("data", {})
    return "<png>" if "image/png" in data else output.get("text") or data.get("text/plain", "")


notebook = nbformat.read(sys.argv[1], as_version=4)
notebook.cells.append(nbformat.v4.new_code_cell(FIGURE_WORDS, id="figure-words"))
NotebookClient(notebook, timeout=300).execute()
json.dump({c.id: "".join(map(shown, c.get("outputs", []))) for c in notebook.cells}, sys.stdout)
