import numpy as np
from PySide6.QtCore import Qt

from app.launch import launch
from tests.gui.conftest import TRUTH
from tests.support import read_csv, write_sheet


def test_open_lasso_refit_export_and_get_the_command_lines_numbers(user, bed, tmp_path):
    user.click(user.window.welcome.open)
    user.give_file(bed)
    fixed, live = (view.scatter for view in user.window.plots.views)
    fixed_before, live_before = fixed.points.copy(), live.points.copy()
    assert len(live.dots.points) == 120

    for name in "AB":
        members = np.flatnonzero(name == TRUTH)
        user.lasso(members[np.argsort(fixed.points[members, 0])[:8]])
        assert set(TRUTH[user.selected]) == {name}
        user.press(Qt.Key.Key_N)
    labels = user.study.labels
    assert labels.names == ("Class 1", "Class 2")
    assert 8 <= labels.sizes.min() <= labels.sizes.max() < 30

    np.testing.assert_array_equal(fixed.points, fixed_before)
    for name in labels.names:
        members = labels.members(name)
        assert live.points[members].std(axis=0).sum() < live_before[members].std(axis=0).sum() / 2

    sheet = write_sheet(tmp_path / "known.csv", labels.column)
    for title, command in (("Projection", "project"), ("Calls", "assign"), ("Matrix", "export")):
        ours, theirs = tmp_path / f"{command}.csv", tmp_path / "command_line.csv"
        user.export(title, ours)
        assert launch([command, str(bed), "--labels", str(sheet), "--out", str(theirs)]) == 0
        assert ours.read_bytes() == theirs.read_bytes()

    exported = [
        [float(row["axis1"]), float(row["axis2"])] for row in read_csv(tmp_path / "project.csv")
    ]
    np.testing.assert_allclose(np.abs(live.points), np.abs(exported), rtol=1e-6)
