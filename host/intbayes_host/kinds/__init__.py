"""The registry of kinds of model.

To add one, write a module of its name whose `KIND` is a `kind.Kind`, and list it in TITLES.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .kind import Form, Kind

# In the order in which "auto" tries and shows them.
TITLES = {
    "nb": "naive Bayes",
    "mixture": "a mixture of Gaussians",
    "lda": "linear discriminant analysis",
    "qda": "quadratic discriminant analysis",
}
DEFAULT = "nb"
AUTO = "auto"
CHOICES = (*TITLES, AUTO)


def kind_named(name: str) -> "Kind":
    # Imported on first use, so that `intbayes --help` does not wait for NumPy.
    return import_module(f".{name}", __name__).KIND


def all_kinds() -> "list[Kind]":
    return [kind_named(name) for name in TITLES]


def forms_for(choice: str) -> "list[Form]":
    """Return the forms to compare for one of CHOICES, with a kind's simplest first."""
    if choice == AUTO:
        return [form for kind in all_kinds() for form in kind.forms(auto=True)]
    return kind_named(choice).forms(auto=False)
