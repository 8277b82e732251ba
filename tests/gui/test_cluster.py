import pytest
from PySide6.QtCore import QSettings

from algorithms.work import has_cluster, use_cluster
from app.cluster import census
from app.gui.cluster import ClusterSetting
from tests.cluster_support import Loopback, closed_port


@pytest.fixture(autouse=True)
def back_to_threads():
    yield
    use_cluster(None)


def name_cluster(user, address):
    user.window.menus.actions["Cluster"].trigger()
    user.type_answer(address)
    user.settle()


def test_a_comparison_runs_on_the_cluster_and_outlives_it(user, bed, truth_sheet, tmp_path):
    window, setting = user.window, user.window.menus.cluster
    user.open(bed, truth_sheet)
    form, task = window.method.evaluation, window.tasks.comparison
    form.trials.setValue(6)
    user.click(form.six_tables)
    on_threads = list(window.results.comparison.cells())
    assert not setting.badge.isVisible()

    with Loopback(tmp_path) as cluster:
        worker = cluster.add_worker()
        name_cluster(user, cluster.address.removeprefix("tcp://"))
        assert setting.badge.isVisible()
        assert setting.badge.text() == "Cluster: 1 worker, 1 thread"
        user.click(form.six_tables)
        assert cluster.tasks_run()[worker] >= 36
        assert list(window.results.comparison.cells()) == on_threads

        form.trials.setValue(100_000)
        form.six_tables.click()
        user.qtbot.waitUntil(lambda: task.result.total > 36, timeout=60_000)
        cluster.scheduler.kill()
        user.qtbot.waitUntil(lambda: bool(task.problem), timeout=60_000)
    assert f"the scheduler at {cluster.address}" in task.problem
    assert task.result.done > 0
    assert [kept.result.done for kept in task.earlier] == [36]
    assert "error" not in window.notices.bars


def test_an_unreachable_cluster_gives_a_message_and_a_way_back(user, bed, monkeypatch):
    monkeypatch.setattr(census, "SECONDS_TO_ANSWER", 0.2)
    window = user.window
    name_cluster(user, "no port")
    assert "is no address" in window.notices.bars["cluster"].message.text()
    assert not has_cluster()

    with closed_port() as address:
        name_cluster(user, address)
        assert window.menus.cluster.badge.text() == "Cluster: not available"
        user.open(bed)
        assert user.controller.halted.startswith(f"Cannot reach the scheduler at {address}")

        use_cluster(None)
        next_launch = ClusterSetting(window)
        assert has_cluster()
        user.settle()
        assert next_launch.badge.text() == "Cluster: not available"
        user.click(window.notices.bars["cluster"].buttons["Use this computer"])
    assert user.controller.current
    assert not has_cluster()
    assert not QSettings().value("scheduler")
    assert not next_launch.badge.isVisible()
