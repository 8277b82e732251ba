"""The second paper's Table 2, beside scikit-learn pipelines in a loop."""

import warnings

import numpy as np
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import Isomap
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from algorithms.expression.dimension import candidates_up_to
from algorithms.work import silent
from app.study.analysis import analysis_of
from app.study.expression import plan
from app.study.expression.trials import Trials
from tests.benchmarks.harness import Cost, Table, in_turns, public_data, ratio, timed
from tests.expression_support import evaluated, public_study

# For each dimension, of which 0 is a chosen one: the splits that the peer is timed on, and rounds.
PLANS = {0: (3, 2), 8: (25, 3)}

TABLE = Table(
    "The second paper's Table 2",
    "Data, dimension",
    "12 routes and 100 splits, on the same transformed values, with the libraries loaded. "
    "scikit-learn's entropy tree stands in for C4.5, and its kernel PCA for MDS. It is timed on "
    "the first 25 splits, or on 3 where a grid search chooses the dimension, and scaled up. The "
    "gap is the largest between its SVM's and kNN's errors and ours there, in points.",
)


def plain_errors(values, y, training, tested, dimension):
    reductions = [
        "passthrough",
        PCA(dimension or 0.98),
        KernelPCA(dimension or 2),
        Isomap(n_neighbors=7, n_components=dimension or 2),
    ]
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    for place, reduction in enumerate(reductions):
        for classifier in (SVC(kernel="linear"), tree, KNeighborsClassifier(5)):
            model = Pipeline([("reduce", reduction), ("classify", classifier)])
            if place > 1 and not dimension:
                grid = {"reduce__n_components": candidates_up_to(len(training) * 4 // 5 - 2)}
                model = GridSearchCV(model, grid, cv=StratifiedKFold(5))
            model.fit(values[training], y[training])
            yield 100 * (model.predict(values[tested]) != y[tested]).mean()


def compare(run, study, dimension):
    """The peer's time, ours, and the gap."""
    splits, count = (2, 1) if run.quick else (100, PLANS[dimension][0])
    routes = plan.paper_table(study.recipe.with_settings(dimension=dimension, seed=run.seed), 2)
    analysis, chosen = analysis_of(study.dataset), plan.Plan(plan.SPLIT, routes, splits)
    evaluated(analysis, study.labels, plan.Plan(plan.SPLIT, routes, 1))  # Loads the libraries.
    trials, errors = Trials(analysis, study.labels, chosen, silent), {}
    values, y = analysis.prepared(study.recipe).usual.values, trials.known.y

    def ours():
        rows = evaluated(analysis_of(study.dataset), study.labels, chosen).rows
        errors["ours"] = [row.errors[:count].mean() for row in rows]

    @threadpool_limits.wrap(1)  # On such small arrays, scikit-learn's threads only wait.
    def theirs():
        found = [list(plain_errors(values, y, *trials.places(n), dimension)) for n in range(count)]
        errors["theirs"] = np.mean(found, axis=0)

    peer, own = in_turns(
        run.rounds(PLANS[dimension][1]),
        lambda: Cost(timed(theirs).seconds * splits / count),
        lambda: timed(ours),
    )
    return peer, own, np.delete(np.abs(errors["theirs"] - errors["ours"]), slice(1, None, 3)).max()


def measure(run):
    warnings.simplefilter("ignore")
    folder = public_data() / "data" / "expression"
    studies = {name: public_study(folder / name) for name in ("colon", "leukemia", "dlbcl")}
    for dimension in PLANS:
        totals = np.zeros(2)
        for name, study in studies.items():
            peer, ours, gap = compare(run, study, dimension)
            totals += peer.seconds, ours.seconds
            cells = {"scikit-learn": peer, "Ours": ours, "Ratio": ratio(peer, ours)}
            run.cells(TABLE, f"{name}, {dimension or 'chosen'}", cells | {"Gap": f"{gap:.1f}"})
        run.figure(f"table two {dimension}", peer=totals[0], ours=totals[1])
