"""Prints the figures of docs/methods/shapes.md, or the named parts of them."""

import argparse
import warnings
from collections.abc import Iterator

from figures import Row, print_parts

from . import quality, real


def against_gato() -> Iterator[Row]:
    from . import peer_gato  # TensorFlow takes seconds to load.

    return peer_gato.comparison()


# Small simulations are noisy on purpose.
warnings.simplefilter("ignore")
print_parts(
    argparse.ArgumentParser(description=__doc__),
    {
        "error": quality.errors,
        "honesty": quality.honesty,
        "time": quality.times,
        "real": real.held_out,
        "gato": against_gato,
    },
)
