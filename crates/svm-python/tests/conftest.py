import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification, make_regression
from sklearn.preprocessing import scale


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def iris():
    return load_iris(return_X_y=True)


@pytest.fixture
def two_classes():
    return make_classification(120, 6, flip_y=0.1, random_state=0)


@pytest.fixture
def four_classes():
    return make_classification(160, 6, n_informative=4, n_classes=4, random_state=1)


@pytest.fixture
def regression():
    X, y = make_regression(100, 5, noise=10, random_state=0)
    return X, scale(y)
