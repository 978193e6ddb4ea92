"""A fit as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, Labels, vector
from ._errors import InputError, RefusedError, import_extra, warn
from ._evaluate import information_report
from ._fit import Partition, fit
from ._options import Keywords, given

import_extra("sklearn", "ScoreBinner")

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data


def _fit_what_is_possible(
    scores: Array, bins: int, weights: Any, options: Keywords, refusal: Exception
) -> Partition:
    """An estimator must take any small table, such as one fold of a search.

    Many partitions of such a table tie, so its distinct rows go in sorted order.
    """
    weights = np.ones(len(scores)) if weights is None else weights
    weights = vector(weights, len(scores), "sample_weight")
    if not (np.all(np.isfinite(weights) & (weights >= 0)) and weights.any()):
        raise refusal
    rows, places = np.unique(scores[weights > 0], axis=0, return_inverse=True)
    weights, bins = (
        np.bincount(places.ravel(), weights[weights > 0]),
        min(bins, len(rows)),
    )
    try:
        partition = fit(rows, bins, weights=weights, **options)
    except RefusedError:
        partition = fit(
            rows, bins, weights=weights, **{"criterion": "trace", **options}
        )
    done = f"{bins} bins were fitted for the criterion '{partition.criterion}'"
    warn("request_changed", f"{refusal}; {done} instead")
    return partition


class ScoreBinner(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Bins rows of scores so as to keep the most Fisher information.

    The parameters are the library's options of the same names, and `options`
    is a dict of any others. A fitted binner has `rule_`, `labels_`,
    `criterion_`, `retention_` and `report_`.

    It warns and goes on in two cases that `fit` refuses. It gives fewer bins if
    there are too few distinct rows. If no criterion is set and the bins are too
    few to keep something of every direction, it takes `trace` in place of `d`.
    """

    def __init__(
        self,
        n_bins: int = 8,
        *,
        criterion: str | None = None,
        interest: Any = None,
        min_bin_rows: int | None = None,
        min_bin_weight: float | None = None,
        min_bin_effective_rows: float | None = None,
        seed: int = 0,
        threads: int = 1,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.n_bins = n_bins
        self.criterion = criterion
        self.interest = interest
        self.min_bin_rows = min_bin_rows
        self.min_bin_weight = min_bin_weight
        self.min_bin_effective_rows = min_bin_effective_rows
        self.seed = seed
        self.threads = threads
        self.options = options

    def _scores(self, X: Any, reset: bool = False) -> Any:
        if not reset:
            check_is_fitted(self)
        return validate_data(self, X, reset=reset, dtype=[np.float64, np.float32])

    def fit(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Finds the bins. `y` is ignored."""
        scores, options = self._scores(X, reset=True), self.get_params(deep=False)
        bins, more = options.pop("n_bins"), options.pop("options") or {}
        options["column_names"] = getattr(self, "feature_names_in_", None)
        options = given({**options, **more})
        try:
            partition = fit(scores, bins, weights=sample_weight, **options)
            self.labels_, self._asked_criterion = partition.labels, partition.criterion
        except (InputError, RefusedError) as refusal:
            # Floors and the like count rows, and so would not survive merging.
            if options.keys() - {"criterion", "column_names", "seed", "threads"}:
                raise
            partition = _fit_what_is_possible(
                scores, bins, sample_weight, options, refusal
            )
            self.labels_ = partition.rule.predict(scores)
            self._asked_criterion = options.get("criterion", "d")
        self.rule_, self.criterion_ = partition.rule, partition.criterion
        self.report_, self.retention_ = partition.report, partition.retention
        return self

    def predict(self, X: Any) -> Labels:
        """The bin of each row."""
        scores = self._scores(X)
        return self.rule_.predict(scores, threads=self.threads)

    def fit_predict(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Labels:
        """Finds the bins, and gives those of the same rows."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def transform(self, X: Any) -> Labels:
        """The bins as one column, for the next step of a pipeline."""
        return self.predict(X)[:, np.newaxis]

    def score(
        self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The retention of these rows, or NaN if they have none.

        It is by the criterion that was asked for, so that a search compares alike.
        """
        scores, asked = self._scores(X), {"criterion": self._asked_criterion}
        report = information_report(scores, self.rule_, weights=sample_weight, **asked)
        kept = report.retention
        return np.nan if kept is None else float(kept)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of the one column of `transform`."""
        check_is_fitted(self)
        return np.array(["bin"], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags
