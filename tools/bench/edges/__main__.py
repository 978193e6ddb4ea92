"""Prints the table of docs/methods/design.md, or the named parts of it."""

import argparse
import warnings
from collections.abc import Callable, Iterator

from figures import Row, print_parts

from . import costs, quality, variations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", required=True, help="the program scorequant")
    parts: dict[str, Callable[[], Iterator[Row]]] = {
        "gain": quality.against_transfo_d,
        "honesty": quality.honesty,
        "other_seeds": lambda: quality.honesty(quality.OTHER_SEEDS),
        "variations": variations.on_edges,
        "variations_in_shapes": variations.on_shapes,
        "pyhf": quality.against_pyhf,
        "optimum": quality.against_enumeration,
        "search": costs.searching,
        "fill": costs.filling,
        "scaling": costs.scaling,
        "memory": lambda: costs.memory(parser.parse_args().command),
    }
    # Small simulations are noisy on purpose.
    warnings.simplefilter("ignore")
    print_parts(parser, parts)


main()
