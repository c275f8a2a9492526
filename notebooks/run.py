"""Execute the notebooks, as a check or to refresh the outputs that they store.

python -m notebooks.run [--save] [NOTEBOOK ...]
"""

import argparse
import base64
import io
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .pictures import shrink_png

FOLDER = Path(__file__).parent


def execute(path):
    """Return the notebook, run from the top in a new kernel. A cell that fails raises."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": FOLDER}},
    ).execute()
    return notebook


def save(notebook, path):
    """Store the outputs with small pictures, and without what only concerns this machine."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_shrunk(out) for out in cell.outputs if out.get("name") != "stderr"]
    nbformat.write(notebook, path)


def _shrunk(output):
    if picture := output.get("data", {}).get("image/png"):
        smaller = shrink_png(io.BytesIO(base64.b64decode(picture)))
        output.data["image/png"] = base64.b64encode(smaller).decode()
    return output


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="*", type=Path, default=sorted(FOLDER.glob("*.ipynb")))
    parser.add_argument("--save", action="store_true", help="store the new outputs")
    arguments = parser.parse_args()
    for path in arguments.notebooks:
        start = time.perf_counter()
        notebook = execute(path)
        print(f"{path.name}: ran in {time.perf_counter() - start:.0f} s", file=sys.stderr)
        if arguments.save:
            save(notebook, path)


if __name__ == "__main__":
    main()
