"""Each way for a cluster to fail is one message, and costs no finished work."""

import socket
import subprocess
import sys
from pathlib import Path
from threading import Thread

import pytest

from app import __version__
from app.cli.terminal import Terminal
from app.cluster import census
from app.cluster.connecting import DaskCluster
from app.launch import launch
from tests.cluster_support import DASK, LOOPBACK, MAIN, Loopback, closed_port
from tests.support import read_csv, simulate, write_bed, write_sheet

COUNTS, TRUTH = simulate(fst=0.01)
COMPARISON = "evaluate toy.bed --labels truth.csv --protocol known-all --methods pca --trials 80"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(census, "SECONDS_FOR_WORKERS", 0)
    write_bed(tmp_path, COUNTS)
    write_sheet(tmp_path / "truth.csv", TRUTH)
    Path("out.csv").write_text("earlier")


@pytest.fixture
def own(tmp_path_factory):
    with Loopback(tmp_path_factory.mktemp("own")) as cluster:
        yield cluster


def compare(address):
    return launch([*COMPARISON.split(), "--out", "out.csv", "--scheduler", address])


@pytest.fixture
def refusal(capsys):
    def of(address):
        assert compare(address) == 1
        assert Path("out.csv").read_text() == "earlier"
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return of


def at_a_fifth(monkeypatch, action):
    actions = [action]

    def progress(_, stage, done):
        if stage == "Running trials" and done >= 0.2 and actions:
            actions.pop()()

    monkeypatch.setattr(Terminal, "progress", progress)
    return actions


def test_an_unreachable_scheduler(refusal, monkeypatch):
    monkeypatch.setattr(census, "SECONDS_TO_ANSWER", 0.3)
    with closed_port() as address:
        assert refusal(address).startswith(f"stratiscope: Cannot reach the scheduler at {address}.")


def test_run_does_not_take_a_lost_cluster_for_a_file_that_the_study_lacks(monkeypatch, capsys):
    assert launch([*COMPARISON.split(), "--out", "out.csv", "--save-study", "kept"]) == 0
    monkeypatch.setattr(census, "SECONDS_TO_ANSWER", 0.1)
    monkeypatch.setattr(DaskCluster, "describe", lambda *_, **__: "there at first")
    with closed_port() as address:
        assert launch(["run", "kept.stratiscope", "--out-dir", "a", "--scheduler", address]) == 1
    assert capsys.readouterr().err.count("Cannot reach") == 1


def test_another_kind_of_server(refusal):
    def answer():
        with server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            while connection.recv(4096):
                pass

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = Thread(target=answer, daemon=True)
        thread.start()
        assert "is not a Dask scheduler" in refusal(f"127.0.0.1:{server.getsockname()[1]}")
        thread.join()


def test_tls_without_certificates(refusal):
    with closed_port() as address:
        assert "needs a client certificate" in refusal(address.replace("tcp", "tls"))


@pytest.mark.parametrize(
    "text", ["", "127.0.0.1", ":1", "127.0.0.1:0", "127.0.0.1:65536", "http://127.0.0.1:1", "a b:1"]
)
def test_a_malformed_address(capsys, text):
    with pytest.raises(SystemExit, match="2"):
        compare(text)
    assert f'"{text}" is no address of a scheduler' in capsys.readouterr().err


def test_without_the_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed.versions", None)
    with closed_port() as address:
        assert "cluster extra" in refusal(address)


def test_dask_is_not_imported_unless_it_is_asked_for():
    command = [sys.executable, "-X", "importtime", MAIN, "project", "toy.bed", "--out", "out.csv"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    packages = {line.split()[-1].partition(".")[0] for line in imports.splitlines()}
    assert "numba" in packages
    assert not packages & {"dask", "distributed", "tornado"}


def test_workers_that_are_missing_or_unfit_get_nothing(own, refusal):
    assert "has no workers. Start workers" in refusal(own.address)
    plain = [*DASK, "worker", *LOOPBACK, "--no-nanny", "--nthreads", "1"]
    own.add_worker(*plain)
    own.add_worker(*plain, "--resources", "stratiscope-0.0.1=1")
    assert (
        "has only 1 worker of version 0.0.1, 1 worker without Stratiscope. "
        f"Start workers of Stratiscope {__version__}-python3.{sys.version_info.minor} with: "
        f"stratiscope worker {own.address}"
    ) in refusal(own.address)
    fit = own.add_worker()
    assert compare(own.address) == 0
    heard = own.client.run(lambda dask_worker: "stratiscope" in str(dask_worker.state.log))
    assert {worker for worker in heard if heard[worker]} == {fit}


def test_losing_every_worker_and_then_the_scheduler(own, monkeypatch, capsys):
    def trials_kept():
        *_, wrote, message = capsys.readouterr().err.splitlines()
        assert wrote.startswith("Wrote out.csv")
        return int(read_csv(Path("out.csv"))[0]["trials"]), message

    def kill_all():
        own.kill(*own.workers)

    own.add_worker()
    at_a_fifth(monkeypatch, kill_all)
    assert compare(own.address) == 1
    trials, message = trials_kept()
    assert 0 < trials < 80
    assert "has no workers" in message

    # The only copy of the data on a worker is lost, and a new worker gets another.
    own.add_worker()
    waiting = at_a_fifth(monkeypatch, lambda: (kill_all(), own.add_worker()))
    assert compare(own.address) == 0
    assert not waiting
    assert "80 of 80 trials" in capsys.readouterr().err

    at_a_fifth(monkeypatch, own.scheduler.kill)
    assert compare(own.address) == 1
    trials, message = trials_kept()
    assert 0 < trials < 80
    assert message == f"stratiscope: The connection to the scheduler at {own.address} was lost."
    (worker,) = own.workers.values()
    assert worker.wait(60) == 1
    _, last_words = own.log_of(worker).splitlines()
    assert "has stopped" in last_words
