import libscorequant as sq
import numpy as np
import pandas as pd
import pytest
from samples import gaussian, retention
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([sq.ScoreBinner(), sq.ScoreBinner(n_bins=3)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_pipeline_with_weights():
    x, weights = gaussian(), np.exp(gaussian(seed=1)[:, 0])
    pipeline = make_pipeline(FunctionTransformer(np.tanh), sq.ScoreBinner(n_bins=5))
    labels = pipeline.fit(x, scorebinner__sample_weight=weights).predict(x)
    assert labels.tolist() == sq.fit(np.tanh(x), 5, weights=weights).labels.tolist()
    expected = retention(np.tanh(x), labels, weights)
    assert pipeline.score(x, sample_weight=weights) == pytest.approx(expected)


def test_search_on_a_frame():
    frame = pd.DataFrame(gaussian(), columns=["mass", "width"])
    binner = sq.ScoreBinner(
        criterion="profiled", interest="width", options={"restarts": 2}
    )
    search = GridSearchCV(binner, {"n_bins": [3, 6]}, cv=2, error_score="raise").fit(
        frame
    )
    assert search.best_params_ == {"n_bins": 6}
    assert search.best_estimator_.rule_.interest.tolist() == [1]


@pytest.mark.filterwarnings("ignore::libscorequant.ScoreQuantWarning")
def test_a_changed_request_does_not_win_a_search():
    scores = gaussian(300, 4)
    search = GridSearchCV(sq.ScoreBinner(), {"n_bins": [3, 4]}, cv=2).fit(scores)
    assert search.best_params_ == {"n_bins": 4}
    assert search.cv_results_["mean_test_score"][0] == 0


def test_a_changed_request_is_announced():
    with pytest.warns(sq.ScoreQuantWarning, match="'trace' instead"):
        assert sq.ScoreBinner(2).fit(gaussian(50, 4)).criterion_ == "trace"
    with pytest.raises(sq.RefusedError):
        sq.ScoreBinner(2, criterion="d").fit(gaussian(50, 4))
