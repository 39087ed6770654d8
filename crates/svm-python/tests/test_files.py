"""Saving and loading, and exchanging models with the command and with LIBSVM."""

import io
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import ksvm
from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from ksvm.kernels import linear, rbf

ROOT = Path(__file__).parents[3]
PENGUINS = ROOT / "data" / "penguins.csv"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def command():
    """The `ksvm` command, which `cargo test` has built."""
    target = json.loads(run("cargo", "metadata", "--no-deps", "--format-version=1", cwd=ROOT))["target_directory"]
    return lambda *arguments: run(Path(target) / "debug" / "ksvm", *arguments)


def outputs(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else matrix


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize(
    "model",
    [
        SVC(C=np.inf, gamma=2, decision_function_shape="ovo"),
        SVC(kernel="linear", probability=True, random_state=3, class_weight={1: 2.0}),
        NuSVC(nu=0.3, class_weight="balanced"),
        SVR(kernel=rbf() + 0.1 * linear(), epsilon=0.3),
        NuSVR(kernel="poly", degree=2),
        OneClassSVM(nu=0.2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_loaded_model_is_the_saved_one(model, layout, four_classes):
    X, y = layout(four_classes[0]), four_classes[1]
    model.fit(X, y).save("model")
    for twin in (ksvm.load(Path("model")), pickle.loads(pickle.dumps(model))):
        assert type(twin) is type(model)
        assert twin.get_params() == model.get_params()
        assert twin.fit_report_ == model.fit_report_
        assert_array_equal(outputs(twin, X), outputs(model, X))
        for name in (name for name in dir(model) if name.endswith("_") and name[0] != "_" and hasattr(model, name)):
            assert type(getattr(twin, name)) is type(getattr(model, name)), name
            assert_array_equal(dense(getattr(twin, name)), dense(getattr(model, name)), err_msg=name)


@pytest.mark.parametrize(
    "labels", [[True, False], [2.0, 1.0], [2**63 + 1, 2**63], [2**53 + 1, 2**53], ["=1", "é\n"]], ids=str
)
def test_labels_keep_their_values_and_type(labels):
    X, y = [[0.0], [1.0]], np.array(labels)
    SVC().fit(X, y).save("model")
    predicted = ksvm.load("model").predict(X)
    assert (predicted.tolist(), predicted.dtype) == (labels, y.dtype)


@pytest.mark.parametrize("options", [{}, {"format": "libsvm", "zero_based": True}], ids=str)
def test_large_values_keep_their_bits(options):
    X = np.array([[1700000001.0], [1700000002.0]])
    model = SVC().fit(X, [0, 1])
    model.save("model", **options)
    assert_array_equal(dense(ksvm.load("model").support_vectors_), X)
    assert_array_equal(ksvm.load("model").decision_function(X), model.decision_function(X))


def test_a_composite_kernel_gives_the_same_bits_in_another_process(iris):
    X, y = iris
    model = SVR(kernel=(rbf() + linear().normalize() * rbf().columns(0, 1)).conformal("radial(sigma=9)")).fit(X, y)
    model.save("model")
    printed = run(sys.executable, "-c", f"import ksvm; print(ksvm.load('model').predict({X[:5].tolist()}).tolist())")
    assert json.loads(printed) == model.predict(X[:5]).tolist()


def test_a_python_function_is_saved_by_name(iris):
    def tilt(x):
        return 1 + x[0]

    X, y = iris
    model = SVR(kernel=rbf().conformal(tilt)).fit(X, y)
    model.save("model")
    with pytest.raises(ValueError, match="tilt"):
        ksvm.load("model")
    assert_array_equal(ksvm.load("model", functions={"tilt": tilt}).predict(X), model.predict(X))


def test_a_precomputed_model_loads(iris):
    X, y = iris
    model = SVC(kernel="precomputed").fit(X @ X.T, y)
    for format in ("ksvm", "libsvm"):
        model.save("model", format)
        assert_allclose(ksvm.load("model").decision_function(X[:9] @ X.T), model.decision_function(X[:9] @ X.T))


@pytest.mark.parametrize(
    ("model", "labels", "options", "message"),
    [
        (SVC(kernel=lambda A, B: A @ B.T), [0, 1], {}, "callable"),
        (SVC(), [0, 1], {"format": "json"}, "format"),
        (SVC(), [0, 1], {"format": "libsvm"}, "zero_based"),
        (SVC(), ["a", "b"], {"format": "libsvm", "zero_based": True}, "cannot hold"),
        (SVC(), [0, 2**32], {"format": "libsvm", "zero_based": True}, "cannot hold"),
        (SVC(kernel="laplacian"), [0, 1], {"format": "libsvm", "zero_based": True}, "cannot hold"),
    ],
)
def test_a_refused_save_leaves_the_old_file(model, labels, options, message):
    Path("model").write_text("old")
    with pytest.raises(ValueError, match=message):
        model.fit(np.eye(2), labels).save("model", **options)
    assert (os.listdir(), Path("model").read_text()) == (["model"], "old")


def test_missing_files_and_folders(iris):
    with pytest.raises(FileNotFoundError, match="absent"):
        ksvm.load("absent")
    with pytest.raises(FileNotFoundError):
        SVC().fit(*iris).save("absent/model")


def test_damaged_files_are_refused(iris):
    model = SVC().fit(*iris)
    model.save("ours")
    model.save("theirs", "libsvm", zero_based=True)
    ours, theirs = Path("ours").read_bytes(), Path("theirs").read_bytes()
    flipped = [ours[:at] + bytes([ours[at] ^ 1]) + ours[at + 1 :] for at in range(0, len(ours), 97)]
    for damaged in [b"", ours[:-1], theirs[:-1], theirs[: theirs.rindex(b"\n", 0, -1) + 1], *flipped]:
        Path("damaged").write_bytes(damaged)
        with pytest.raises(ValueError, match="model"):
            ksvm.load("damaged")


def test_threads_load_at_once(iris):
    X, y = iris
    expected = SVR().fit(X, y)
    expected.save("model")
    with ThreadPoolExecutor(4) as executor:
        for predicted in executor.map(lambda path: ksvm.load(path).predict(X), ["model"] * 8):
            assert_array_equal(predicted, expected.predict(X))


def test_the_command_uses_a_model_fitted_on_a_frame(command):
    table = pd.read_csv(PENGUINS).dropna()
    X = table[["bill_length_mm", "bill_depth_mm"]]
    model = SVC().fit(X, table["species"])
    model.save("model")
    table.iloc[:, ::-1].to_csv("reversed.csv", index=False)
    predicted = pd.read_csv(io.StringIO(command("predict", "model", "reversed.csv")), header=None)
    assert_array_equal(predicted.iloc[:, 0], model.predict(X))
    with pytest.raises(ValueError, match="feature names"):
        ksvm.load("model").predict(X.iloc[:, ::-1])


@pytest.mark.parametrize("options", [["--label", "species"], ["--label", "body_mass_g", "--task", "regress"]], ids=str)
def test_a_model_of_the_command_predicts_from_a_frame(options, command):
    command("train", PENGUINS, *options, "-o", "model")
    expected = pd.read_csv(io.StringIO(command("predict", "model", PENGUINS)), header=None).iloc[:, 0]
    model, table = ksvm.load("model"), pd.read_csv(PENGUINS)
    features = table.drop(columns=options[1])
    categorical = table.astype({"island": "category", "sex": "category"})
    for X in (table, features.iloc[:, ::-1], table.convert_dtypes(), categorical, features.to_numpy().tolist()):
        assert pickle.loads(pickle.dumps(model)).predict(X).tolist() == pytest.approx(expected.tolist())
    with pytest.warns(UserWarning, match="island"):
        model.predict(table.assign(island="Atlantis"))
    with pytest.raises(ValueError, match="bill_depth_mm"):
        model.predict(table.drop(columns="bill_depth_mm"))


@pytest.mark.parametrize("order", [[2, 0, 3, 1], [1, 0]], ids=str)
def test_a_libsvm_models_classes_are_shown_sorted(order, command, four_classes):
    X, y = four_classes
    rows = np.concatenate([np.flatnonzero(y == label) for label in order])
    X, y = X[rows], y[rows]
    dump_svmlight_file(X, y, "data", zero_based=False)
    command("svm-train", "-t", 0, "-b", 1, "-e", 1e-8, "data", "model")
    loaded = ksvm.load("model", zero_based=False)
    fitted = SVC(kernel="linear", tol=1e-8, probability=True, random_state=0).fit(X, y)
    for name in ("classes_", "n_support_", "support_vectors_", "dual_coef_", "intercept_", "coef_"):
        assert_allclose(dense(getattr(loaded, name)), getattr(fitted, name), atol=1e-4, err_msg=name)
    assert np.abs(loaded.predict_proba(X) - fitted.predict_proba(X)).mean() < 0.05
    for shape in ("ovr", "ovo"):
        scores = [model.set_params(decision_function_shape=shape).decision_function(X) for model in (loaded, fitted)]
        assert_allclose(*scores, atol=1e-4)
    command("svm-predict", "data", "model", "predictions")
    assert_array_equal(loaded.predict(sp.csr_array(X)), np.loadtxt("predictions"))


def test_models_of_unnamed_features_pass_both_ways(command, iris):
    X, y = iris
    dump_svmlight_file(X, y, "from-0")
    dump_svmlight_file(X, y, "from-1", zero_based=False)
    np.savetxt("rows.csv", X, delimiter=",")
    model = SVC().fit(X, y)
    model.save("ours")
    for data in ("from-0", "rows.csv"):
        assert_array_equal(np.array(command("predict", "ours", data).split(), dtype=int), model.predict(X))
    with pytest.raises(AssertionError, match="numbered from 0"):
        command("predict", "ours", "from-1")

    command("train", "from-1", "-o", "theirs")
    expected = np.array(command("predict", "theirs", "from-1").split(), dtype=int)
    assert_array_equal(ksvm.load("theirs", zero_based=False).predict(X), expected)
    with pytest.raises(ValueError, match="zero_based"):
        ksvm.load("theirs").predict(X)


def test_indices_are_never_silently_shifted(iris):
    X, y = iris
    model = SVR().fit(X, y)
    model.save("model", "libsvm", zero_based=False)
    with pytest.raises(ValueError, match="zero_based=False if column 0 holds index 1"):
        ksvm.load("model").predict(X)
    as_written = np.c_[np.zeros(len(X)), X]
    assert_allclose(ksvm.load("model").predict(as_written), model.predict(X))
    assert_allclose(ksvm.load("model", zero_based=False).predict(X), model.predict(X))
    with pytest.raises(ValueError, match="3 features"):
        ksvm.load("model", zero_based=False).predict(X[:, :3])


@pytest.mark.external
@pytest.mark.parametrize("kind", range(5))
def test_libsvm_and_python_use_each_others_models(kind):
    data = Path(os.environ["KSVM_DATA"]) / "libsvm" / "heart_scale"
    X, y = load_svmlight_file(data)
    run("svm-train", "-s", kind, data, "theirs")
    ours = [SVC, NuSVC, OneClassSVM, SVR, NuSVR][kind]().fit(X, y)
    ours.save("ours", "libsvm", zero_based=False)
    for path, model in [("theirs", ksvm.load("theirs", zero_based=False)), ("ours", ours)]:
        run("svm-predict", data, path, "predictions")
        assert_allclose(model.predict(X), np.loadtxt("predictions"), atol=1e-9)


@pytest.mark.external
def test_published_libsvm_models_predict_as_libsvm_does():
    folder = Path(os.environ["KSVM_DATA"]) / "models" / "ffsvm"
    models = sorted(folder.rglob("*.libsvm"))
    assert models
    for path in models:
        data = path.parent / "problem.in"
        run("svm-predict", data, path, "predictions")
        X, _ = load_svmlight_file(data, zero_based=True)
        predicted = ksvm.load(path, zero_based=True).predict(X)
        assert_allclose(predicted, np.loadtxt("predictions"), rtol=1e-9, atol=1e-9, err_msg=path.name)
