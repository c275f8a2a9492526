"""A Griffe extension for numpydoc's grouped parameters, as in "weights, seed, threads"."""

import griffe


class OwnTypesAndDefaults(griffe.Extension):
    """Give each parameter of a group its own type and default; Griffe repeats the first one's."""

    def on_function(self, *, func, **_):
        """Correct the parsed docstring from the signature."""
        for section in func.docstring.parsed if func.docstring else ():
            if section.kind is griffe.DocstringSectionKind.parameters:
                _correct(section.value, func.parameters)


def _correct(documented, signature):
    for entry in documented:
        if entry.name in signature:
            entry.value = signature[entry.name].default
            if any(entry.annotation is parameter.annotation for parameter in signature):
                entry.annotation = signature[entry.name].annotation
