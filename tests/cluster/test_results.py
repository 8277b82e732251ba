"""A cluster gives what threads give, also when it loses a worker."""

import pickle
import signal
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
import pytest

from algorithms.errors import InputError
from algorithms.genotypes.dosages import Dosages, steps_of
from algorithms.genotypes.gram import count_gram, standardised_gram
from algorithms.genotypes.packed import pack
from algorithms.genotypes.pair_blocks import covering_blocks
from algorithms.genotypes.quality import apply_filters
from algorithms.work import silent, stream_tasks, use_cluster
from app.cli.terminal import Terminal
from app.cluster import parcel
from app.cluster.connecting import DaskCluster
from app.launch import launch
from tests.cluster import tasks
from tests.cluster_support import wait_for
from tests.support import ids_for, simulate, write_bed, write_sheet

COUNTS, TRUTH = simulate((30, 31, 32), fst=0.01, missing=0.03)
GENOTYPES, GENES = "toy.bed --labels truth.csv", "genes.csv --labels truth.csv"
COMPARISON = f"evaluate {GENOTYPES} --protocol known-all --trials 60 --trials-out trials.csv"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bed(tmp_path, COUNTS)
    write_sheet(tmp_path / "truth.csv", TRUTH)
    values = np.random.default_rng(0).normal(8, 1, (len(TRUTH), 200))
    values[:, :12] += 1.5 * (TRUTH[:, None] == np.tile(["A", "B", "C"], 4))
    rows = [["sample", *(f"g{n}" for n in range(200))], *np.c_[ids_for(len(TRUTH)), values]]
    Path("genes.csv").write_text("".join(",".join(row) + "\n" for row in rows))


def written_by(command, cluster=None):
    where = ["--scheduler", cluster.address] if cluster else []
    assert launch([*command.split(), "--out", "out.csv", *where]) == 0
    written = {}
    for path in filter(Path.exists, map(Path, ("out.csv", "trials.csv"))):
        written[path] = path.read_bytes()
        path.unlink()
    return written


@pytest.mark.parametrize(
    ("command", "least_tasks"),
    [
        (f"project {GENOTYPES}", 12),
        (f"{COMPARISON} --methods kernel-pca,llda,auto", 60 + 24),
        (
            f"evaluate {GENES} --protocol split --trials 20 --trials-out trials.csv "
            "--selectors none,t-test --methods none,pca --classifiers knn,auto",
            20,
        ),
        (f"select {GENES} --selector ga-knn --kept-sets 60 --repeats 2 --set-size 5", 60 + 8 + 20),
    ],
    ids=["project", "genotypes", "expression", "ga-knn"],
)
def test_commands_write_the_same_bytes(cluster, capsys, command, least_tasks):
    expected, before = written_by(command), cluster.tasks_run()
    assert written_by(command, cluster) == expected
    ran = [count - before[worker] for worker, count in cluster.tasks_run().items()]
    assert sum(ran) >= least_tasks
    assert min(ran) > 0
    assert f"Cluster at {cluster.address}: 2 workers, 2 threads." in capsys.readouterr().err
    wait_for(lambda: not any(cluster.client.has_what().values()))


def test_a_study_runs_on_a_cluster_and_never_names_it(cluster):
    expected = written_by(f"{COMPARISON} --save-study here")
    written_by(f"{COMPARISON} --save-study here", cluster)  # The same command, so not refused.
    assert cluster.address.rpartition("/")[2].encode() not in Path("here.stratiscope").read_bytes()
    before = sum(cluster.tasks_run().values())
    command = "run here.stratiscope --out-dir again --files comparison --scheduler"
    assert launch([*command.split(), cluster.address]) == 0
    assert Path("again/comparison.csv").read_bytes() == expected[Path("out.csv")]
    assert sum(cluster.tasks_run().values()) >= before + 60


@pytest.mark.parametrize("size", [1, 3, 36, 37, 130, 3100])
def test_blocks_cover_every_pair_and_repeat_few(size):
    met = np.zeros((size, size), np.uint8)
    for block in covering_blocks(size):
        met[np.ix_(block, block)] += 1
    assert met.min() >= 1
    assert size < 100 or met.mean() < 1.35


@pytest.mark.parametrize("dosages", [False, True])
def test_gram_matrices_agree_where_samples_are_left_out(cluster, dosages):
    genotypes = Dosages(steps_of(pack(COUNTS))) if dosages else pack(COUNTS)
    samples = (np.arange(len(COUNTS)) % 7 > 0) & (np.arange(len(COUNTS)) < 59)
    kept = apply_filters(genotypes, np.arange(genotypes.n_markers) < 9, 0.05, 0, candidates=samples)
    for gram in (count_gram, standardised_gram):
        use_cluster(None)
        expected = gram(genotypes, kept, silent, 512)
        use_cluster(DaskCluster(cluster.address))
        # Dosages are multiplied in single precision, by BLAS, whose sums depend on the shapes.
        rounding = 1e-6 * expected.max() * dosages
        np.testing.assert_allclose(gram(genotypes, kept, silent, 512), expected, 0, rounding)


def test_a_task_goes_to_each_worker_once(cluster):
    use_cluster(DaskCluster(cluster.address))
    calls = {}
    for process, number in stream_tasks(tasks.Counter(), range(40), silent):
        calls.setdefault(process, []).append(number)
    assert set(calls) == {process.pid for process in cluster.workers.values()}
    assert all(sorted(numbers) == [*range(1, len(numbers) + 1)] for numbers in calls.values())


def test_workers_keep_no_outcome_that_has_been_taken(cluster):
    use_cluster(DaskCluster(cluster.address))
    with closing(stream_tasks(tasks.Counter(), range(999), silent)) as stream:
        assert len(list(islice(stream, 100))) == 100
        wait_for(lambda: sum(map(len, cluster.client.has_what().values())) < 30)


def test_a_cache_may_grow_while_its_task_is_packed():
    class Refit:
        def __reduce__(self):
            cache["late"] = 2
            return int, (1,)

    cache = {"early": Refit(), "axes": np.arange(12).reshape(3, 4)[:, :2]}
    pickled, buffers = parcel.pack(cache)
    expected = {"early": 1, "axes": [[0, 1], [4, 5], [8, 9]], "late": 2}
    np.testing.assert_equal(pickle.loads(pickled, buffers=buffers), expected)


def test_a_refusal_on_a_worker_keeps_its_words(cluster):
    use_cluster(DaskCluster(cluster.address))
    with pytest.raises(InputError, match=r"^Item 0 is of no use\.$"):
        list(stream_tasks(tasks.refuse, range(3), silent))


def test_a_cancel_stops_the_tasks_that_are_running(cluster):
    def running():
        return sum(cluster.client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    def cancel(*_):
        if running() == 2:
            raise KeyboardInterrupt

    use_cluster(DaskCluster(cluster.address))
    with pytest.raises(KeyboardInterrupt):
        list(stream_tasks(tasks.never_end, range(9), cancel))
    wait_for(lambda: not running())


def test_a_worker_listens_on_one_port_of_loopback(cluster):
    for address, process in cluster.workers.items():
        sockets = psutil.Process(process.pid).net_connections()
        listening = [s.laddr for s in sockets if s.status == psutil.CONN_LISTEN]
        assert listening == [("127.0.0.1", int(address.rpartition(":")[2]))]


def test_the_same_bytes_when_a_worker_is_killed_in_mid_run(cluster, monkeypatch):
    expected, killed_at = written_by(COMPARISON), []
    victim, survivor = cluster.workers

    def progress(_, stage, done):
        if stage == "Running trials" and done > 0.1 and not killed_at:
            # Stopped first, so that it cannot finish the trials that it is seen to have.
            cluster.workers[victim].send_signal(signal.SIGSTOP)
            if cluster.client.processing()[victim]:
                cluster.kill(victim)
                killed_at.append((done, cluster.tasks_run()[survivor]))
            else:
                cluster.workers[victim].send_signal(signal.SIGCONT)

    monkeypatch.setattr(Terminal, "progress", progress)
    assert written_by(COMPARISON, cluster) == expected
    ((done, run_by_then),) = killed_at
    assert done < 1
    assert cluster.tasks_run()[survivor] > run_by_then
