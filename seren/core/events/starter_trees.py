"""Ready-made topic trees. Each is ordered so that neighbouring topics and areas are related."""

from importlib.resources import files

from django.utils.translation import gettext_lazy as _

from seren.core.formats.topic_trees import Leaf, parse_tree

STARTERS = {"software": _("Software"), "science": _("Science"), "business": _("Business")}


def starter_tree(name: str) -> list[Leaf]:
    return parse_tree((files("seren.core.events") / "starters" / f"{name}.txt").read_bytes())
