"""Place new samples where they would lie had they been fitted.

A fitted sample's place comes in part from its similarity to itself, which is mostly its own noise.
A new sample has no such term, so the plain projection shrinks it toward the origin.
"""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.symmetric import for_row_blocks
from algorithms.work import Progress, silent

# Multiplies new samples' centred kernel rows, (new, n), by columns, (n, c).
Times = Callable[[Floats, Progress], Floats]

MOST_AXES = 30
_CLEAR = 1.25  # Times the largest eigenvalue of noise.
_LEAST_NOISE = 1e-6
_ROUNDS = 3
_SECOND_DEGREE = 2**-2.5  # Between the shares of a half sibling and a cousin.
_COPY = 0.75  # Between the shares of a child and a copy.
_RELATIVES = 2  # Such as both parents. The next most similar sample sets the usual similarity.


class Structure:
    """What the fitted samples share: a centred kernel, less each sample's own noise.

    Parameters
    ----------
    principal : (n, up to MOST_AXES), the kernel's leading axes

    Attributes
    ----------
    closest : (n,), each sample's greatest similarity to another
    own : (n,), the part of its similarity to itself that is its own noise
    basis : (n, axes), orthonormal axes of the rest, as far as they stand clear of the noise
    """

    def __init__(self, kernel: Floats, principal: Floats) -> None:
        n, diagonal = len(kernel), kernel.diagonal()
        self.closest, squares = np.hstack(for_row_blocks(lambda rows: _survey(kernel, rows), n))
        self.own: Floats = np.maximum(diagonal - self.closest, 0)
        self._usual = max(float(self.own.mean()), _LEAST_NOISE * diagonal.mean())

        # Uneven noise tilts the principal axes toward the noisy samples. This span undoes that.
        span = np.hstack([principal, self.own[:, None] / self._usual * principal])
        span, sizes, _ = np.linalg.svd(span - span.mean(axis=0), full_matrices=False)
        span = span[:, sizes > _LEAST_NOISE * sizes[0]]
        within = span.T @ _product(kernel, span)

        # The closest sample is closest partly by chance, so the axes then give a better guess.
        for done in range(_ROUNDS):
            values, mixes = np.linalg.eigh(within - span.T @ (self.own[:, None] * span))
            # The sum of all squared eigenvalues; `own` is centred as the kernel is.
            total = squares.sum() - 2 * diagonal @ self.own
            total += (1 - 2 / n) * self.own @ self.own + self.own.mean() ** 2
            values, self._spread = _clear_of_noise(values[::-1], total, n, self._usual)
            self.basis: Floats = span @ mixes[:, ::-1][:, : len(values)]
            if len(values) and done < _ROUNDS - 1:
                self.own = np.maximum(diagonal - self.basis**2 @ values, 0) * n / (n - 1)
        self._strengths = self._for_new_samples(values)

    def placing(self, axes: Floats, coefficients: Floats, peers: Bools) -> Floats:
        """The coefficients, (n, axes), by which a new sample's centred kernel row gives its place.

        The kernel times `coefficients` gives the fitted samples' `axes`. New samples are to lie
        among `peers`: labels move a known sample as they would not move a new one.
        """
        # What a lone member of a population has beyond the usual, new members may well share.
        own = np.minimum(self.own, np.median(self.own))[:, None] * coefficients
        sizes = np.maximum((axes[peers] ** 2).sum(axis=0), 1e-300)
        # On a principal axis, `inverse` is 1 / its eigenvalue, and `share` is the noise's part.
        inverse, share = ((axes * x)[peers].sum(axis=0) / sizes for x in (coefficients, own))
        inverse = np.maximum(inverse, _LEAST_NOISE / self._usual)
        gain = 1 / np.minimum(inverse * self._for_new_samples((1 - share) / inverse), 1)
        gain = np.minimum(gain, len(axes) / 2)  # A handful of samples cannot show what is noise.
        targets = np.where(peers[:, None], axes, gain * (axes - own))

        # Within the basis a sample is a blend of fitted ones, and takes that blend of their places.
        through = self.basis.T @ targets / self._strengths[:, None]
        beyond = gain * (coefficients - self.basis @ (self.basis.T @ coefficients))
        return np.asarray(self.basis @ through + beyond)

    def _for_new_samples(self, values: Floats) -> Floats:
        return without_echo(values, self._spread, self._spread**2 / self._usual)


class Placer:
    """Places new samples on any linear axes."""

    def __init__(self, structure: Structure, times: Times) -> None:
        self._structure, self.times = structure, times

    def place(
        self, axes: Floats, coefficients: Floats, peers: Bools, progress: Progress = silent
    ) -> Floats:
        """(new, axes). The arguments are those of `Structure.placing`."""
        placing = self._structure.placing(axes, coefficients, peers)
        return self.times(placing, progress) - self._surplus(axes, placing)

    def _surplus(self, axes: Floats, placing: Floats) -> Floats | float:
        return 0.0


class KinPlacer(Placer):
    """With the kernel's new `rows` in hand, (new, n), relatives of fitted samples can be told."""

    def __init__(self, kernel: Floats, structure: Structure, rows: Floats) -> None:
        super().__init__(structure, lambda columns, _: rows @ columns)
        self._kernel = kernel
        closest = structure.closest
        own = np.maximum(kernel.diagonal() - closest, structure.own.mean() / 2 + 1e-300)
        count = min(_RELATIVES, len(kernel) - 1)

        def find_kin(block: slice) -> tuple[Ints, Floats]:
            near = np.argpartition(-rows[block], count, axis=1)[:, : count + 1].copy()
            kin, alike = near[:, :count], np.take_along_axis(rows[block], near, axis=1)
            excess = alike[:, :count] - np.maximum(alike[:, count:], closest[kin])
            shares = np.minimum(excess / own[kin], 1)
            return kin, np.where(shares > _SECOND_DEGREE, shares, 0)

        found = zip(*for_row_blocks(find_kin, len(rows)), strict=True)
        self._kin, self._shares = map(np.concatenate, found)

    @property
    def are_copies(self) -> Bools:
        """Which new samples have nearly all of some fitted sample's own noise."""
        return np.asarray((self._shares > _COPY).any(axis=1))

    def _surplus(self, axes: Floats, placing: Floats) -> Floats:
        # A relative has a share of a fitted sample's noise, and that share needs no correction.
        # So a copy of a fitted sample lands on it.
        surplus = (_product(self._kernel, placing) - axes)[self._kin]
        return np.asarray(np.einsum("ik,ika->ia", self._shares, surplus))


def linear_twins(gram: Floats, kernel: Floats, basis: Floats, columns: Floats) -> Floats:
    """Columns that give, from a new sample's row of `gram`, what `columns` do from `kernel`'s.

    Over many markers a kernel is all but linear within a population, which takes one slope. What
    it does between populations lies along `basis`. Both are fitted with each sample left out.
    """
    count, both = columns.shape[1], np.hstack([columns, basis])
    both -= both.mean(axis=0)
    linear, between = np.split(off_diagonal_product(gram, both)[0], [count], axis=1)
    columns, basis = np.split(both, [count], axis=1)
    wanted = off_diagonal_product(kernel, columns)[0]
    slopes = (linear * wanted).sum(axis=0) / np.maximum((linear**2).sum(axis=0), 1e-300)
    return np.asarray(
        slopes * columns + basis @ np.linalg.lstsq(between, wanted - slopes * linear)[0]
    )


def off_diagonal_product(matrix: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """The matrix, once centred, without its diagonal, times centred columns; and that diagonal."""
    product = _product(matrix, np.column_stack([columns, np.full(len(matrix), 1 / len(matrix))]))
    product, means = product[:, :-1], product[:, -1]
    diagonal = matrix.diagonal() - 2 * means + means.mean()
    return product - product.mean(axis=0) - diagonal[:, None] * columns, diagonal


def without_echo(values: Floats, spread: float, shift: float) -> Floats:
    """What new samples see of axes with these eigenvalues, net of the samples' own noise.

    An axis bends toward the fitted samples' noise. By the Marchenko-Pastur law, a true strength t
    shows as t + shift + spread^2 / t, where spread^2 is n times the variance of one similarity.
    """
    half = np.maximum((values - shift) / 2, spread)
    return np.asarray(half + np.sqrt((half - spread) * (half + spread)) + shift)


def _clear_of_noise(values: Floats, total: float, n: int, own: float) -> tuple[Floats, float]:
    """The falling `values` that noise cannot give, and the root mean square of all the others."""
    for count in range(min(len(values), MOST_AXES, n // 2), -1, -1):
        rest = float(total - values[:count] @ values[:count]) / max(n - 1 - count, 1)
        spread = float(max(np.sqrt(max(rest, 0)), _LEAST_NOISE * own))
        if count and values[count - 1] > _CLEAR * (2 * spread + spread**2 / own):
            break
    return values[:count], spread


def _survey(kernel: Floats, rows: slice) -> Floats:
    """Each row's largest entry off the diagonal, and its sum of squares."""
    block = kernel[rows].copy()
    squares = np.einsum("ij,ij->i", block, block)
    np.fill_diagonal(block[:, rows], -np.inf)
    return np.stack([block.max(axis=1), squares])


def _product(matrix: Floats, columns: Floats) -> Floats:
    return np.concatenate(for_row_blocks(lambda rows: matrix[rows] @ columns, len(matrix)))
