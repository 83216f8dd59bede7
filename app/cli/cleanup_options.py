"""What the Clean Up menu and Align do, as options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import TYPE_CHECKING

from app.cli.values import colour, number

if TYPE_CHECKING:
    from core.commands.cleanup_recipe import CleanupRecipe

_SPOTS = ("top-left", "top", "top-right", "left", "centre", "right", "bottom-left", "bottom", "bottom-right")
_STEPS = ("remove_fringe", "outline", "key_to_alpha", "bleed", "alpha_to_key", "pivot", "align_by")
_NEEDS = {
    "fringe_tolerance": "remove_fringe",
    "outline_width": "outline",
    "outline_corners": "outline",
    "pivot_on_art": "pivot",
}


def add_cleanup_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("clean-up", "Done after the cut, in this order.").add_argument
    add("--remove-fringe", action="store_true", help="edge pixels that are mixed with the key become key or art")
    add("--fringe-tolerance", type=partial(number, int, 0, 128), metavar="N", help="higher finds more fringe")
    add("--outline", type=colour, metavar="#RRGGBB", help="draw round all that shows")
    add("--outline-width", type=partial(number, int, 1, 8), metavar="N", help="1 by default")
    add("--outline-corners", action="store_true", help="make the outline's corners square")
    add("--key-to-alpha", action="store_true", help="what the key or the mask clears becomes truly transparent")
    add("--bleed", type=partial(number, int, 1, 16), metavar="N", help="clear pixels this near the art take its colour")
    add("--alpha-to-key", action="store_true", help="clear pixels take a key colour, and all others become opaque")
    add("--pivot", type=str.lower, choices=_SPOTS, help="put every pivot at this spot of its frame")
    add("--pivot-on-art", action="store_true", help="at that spot of the art instead")
    add("--align-by", type=str.lower, choices=("feet", "mass", "overlap"), help="make each animation hold still")


def cleanup_recipe(arguments: Namespace) -> "CleanupRecipe | None":
    for option, needed in _NEEDS.items():
        given = getattr(arguments, option)
        if given is not None and given is not False and not getattr(arguments, needed):
            raise ArgumentTypeError(f"--{option} needs --{needed}".replace("_", "-"))
    if arguments.alpha_to_key and (arguments.key_to_alpha or arguments.bleed):
        raise ArgumentTypeError("--alpha-to-key would undo --key-to-alpha and --bleed, so it cannot go with them")
    if not any(getattr(arguments, step) for step in _STEPS):
        return None
    from core.analysis.alignment.pivots import Alignment  # slow to import
    from core.analysis.keying.fringe import DEFAULT_TOLERANCE
    from core.commands.cleanup_recipe import CleanupRecipe

    tolerance = DEFAULT_TOLERANCE if arguments.fringe_tolerance is None else arguments.fringe_tolerance
    return CleanupRecipe(
        fringe_tolerance=tolerance if arguments.remove_fringe else None,
        outline=arguments.outline,
        outline_width=arguments.outline_width or 1,
        outline_corners=arguments.outline_corners,
        key_to_alpha=arguments.key_to_alpha,
        bleed=arguments.bleed or 0,
        alpha_to_key=arguments.alpha_to_key,
        pivot=arguments.pivot and divmod(_SPOTS.index(arguments.pivot), 3)[::-1],
        pivot_on_art=arguments.pivot_on_art,
        alignment=arguments.align_by and Alignment[arguments.align_by.upper()],
    )
