"""A stored notebook as a Markdown page, whose links MkDocs can check like any other's."""

from html import escape

import nbformat


def notebook_as_markdown(path):
    """Return the notebook's text, code and stored outputs. Nothing is executed."""
    parts = []
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            parts.append(f"````python\n{cell.source}\n````")
            parts += [
                f'<div class="output">\n{_as_html(output)}\n</div>' for output in cell.outputs
            ]
        else:
            parts.append(cell.source)
    return "\n\n".join(parts)


def _as_html(output):
    data = output.get("data") or {"text/plain": output.text}
    if "image/png" in data:
        return f'<img alt="" src="data:image/png;base64,{data["image/png"].strip()}">'
    return data.get("text/html") or f"<pre>{escape(data['text/plain'])}</pre>"
