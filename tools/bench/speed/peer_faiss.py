# mypy: disable-error-code="import-untyped, import-not-found"
"""faiss's k-means: its 25 iterations, on all rows. Whitening is not timed."""

import faiss
import numpy as np

from .judge import whitener
from .side import Side, timed
from .tables import Labels, Table


class Faiss(Side):
    def fit(self, table: Table, seed: int) -> tuple[Labels, float]:
        points = (table.scores @ whitener(table)).astype(np.float32)
        weights = table.weights.astype(np.float32)
        model = faiss.Kmeans(
            self.job.columns,
            self.job.bins,
            seed=seed,
            min_points_per_centroid=1,
            max_points_per_centroid=len(points),
        )

        def train_and_assign() -> Labels:
            model.train(points, weights=weights)
            return np.asarray(model.assign(points)[1], np.int32)

        return timed(train_and_assign)
