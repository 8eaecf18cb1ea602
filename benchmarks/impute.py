"""Fill the NaNs of a tensor by augmented PARAFAC, and leave its known cells as they are."""

import argparse
from pathlib import Path

import numpy as np

from seren.insights.communities.parafac import fill

MOST_CELLS = 20_000_000


def read_tensor(path: Path) -> np.ndarray:
    try:
        # Mapped, so that a file that is too large is refused before it is read.
        tensor = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise ValueError(f"{path} is not a NumPy .npy file of numbers ({error})") from error
    if tensor.dtype.kind not in "biuf":
        raise ValueError(f"{path} must hold real numbers, not {tensor.dtype}")
    if not 0 < tensor.size <= MOST_CELLS:
        raise ValueError(f"{path} must have 1 to {MOST_CELLS:,} cells, not {tensor.size:,}")
    return np.array(tensor)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.impute", description=__doc__)
    parser.add_argument("tensor", type=Path, help="a .npy array of any shape; NaN is missing")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if options.seed < 0:
        parser.error("--seed must be 0 or more")
    if options.out.is_dir() or not options.out.parent.is_dir():
        parser.error(f"--out must be a file in an existing folder, not {options.out}")
    try:
        tensor = read_tensor(options.tensor)
        missing = np.isnan(tensor)
        print(f"Filling {missing.sum():,} of {tensor.size:,} cells", flush=True)
        tensor[missing] = fill(tensor, options.seed)[missing]
        with options.out.open("wb") as file:
            np.save(file, tensor)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
