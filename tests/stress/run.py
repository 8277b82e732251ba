"""One seeded run. The seed fixes the actions, but not how far the jobs get between them."""

import gc
from collections import Counter, deque
from contextlib import ExitStack
from random import Random

import psutil

from algorithms.work import silent
from app.formats.dataset import Kind
from app.gui.window import MainWindow
from app.study.live import warm_up
from tests.stress import fresh, watch
from tests.stress.inputs import Inputs
from tests.stress.user import WEIGHTS, RandomUser, pump

_CLOSE, _CLOSE_WEIGHT = "close_window", 0.4
_PAUSES_MS = (0, 0, 0, 0, 2, 5, 20, 60)
_SETTLED_CHECKS, _MID_JOB_CHECKS = 0.08, 0.08  # Shares of the actions.
_ACTIONS_PER_CENSUS = 100


class Run:
    """Any failure is an AssertionError, with the last actions as a note."""

    def __init__(self, folder, seed, verbose=False):
        self._seed, self._verbose, self._rng = seed, verbose, Random(seed)
        self._inputs = Inputs(folder)
        self._exports, self._trail = [], deque(maxlen=15)
        self.remains, self.censuses, self.tally = watch.Remains(), [], Counter()

    def __enter__(self):
        self._stack = ExitStack()
        list(warm_up(silent))
        gc.disable()  # As in the application, a worker must never collect a Qt object.
        gc.collect()
        gc.freeze()
        self._stack.callback(gc.enable)
        self._stack.callback(gc.unfreeze)
        self.errors = self._stack.enter_context(watch.errors_caught())
        self._threads = watch.threads()
        self._new_window()
        return self

    def __exit__(self, _, error, __):
        if error:
            error.add_note("\n".join([f"Seed {self._seed}, after:", *self._trail, *self.errors]))
        if self.user:
            self.user.controller.jobs.shut_down()
            self._drop_window()
        self._stack.close()

    def play(self, count):
        weights = WEIGHTS | {_CLOSE: _CLOSE_WEIGHT}
        names = Random(self._seed).choices(list(weights), list(weights.values()), k=count)
        self.take_census(0)
        for number, name in enumerate(names, 1):
            self._rng.seed(f"{self._seed} {number}")
            self.act(name, number)
            chance = self._rng.random()
            if chance < _SETTLED_CHECKS + _MID_JOB_CHECKS:
                self.check(settled=chance < _SETTLED_CHECKS)
            if number % _ACTIONS_PER_CENSUS == 0 or number == count:
                self.take_census(number)
        self.close_window()
        watch.check_growth(self.censuses)

    def act(self, name, number=0):
        self.user.come_back()
        self.tally["actions"] += 1
        self.tally["in mid-job"] += not self.user.controller.jobs.idle
        self._note(f"{number} {name}")
        if name == _CLOSE:
            self.close_window()
            self._new_window()
            self.user.load(self._rng.choice(list(self._inputs.sheets)))
        else:
            self.user.shorten_work()
            done = getattr(self.user, name)()
            self.tally["idle"] += done is None
            self._note(f"    {done}")
        pump(self._rng.choice(_PAUSES_MS))
        self.user.answer_questions()
        gc.collect(1)
        self._check_errors()
        fresh.check_promises(self.user.window)

    def check(self, *, settled):
        """Without `settled`, the window is held as it is once it has redrawn for the last edit."""
        user = self.user
        user.wait_until(lambda: not user.controller._patience.isActive(), "a redraw")
        if settled:
            user.finish()
            self._check_exports()
        self._check_errors()
        fresh.check_promises(user.window)
        self.tally["settled" if settled else "at once"] += 1
        self.tally["with plots"] += fresh.check_window(user.window)

    def take_census(self, actions):
        """After the same tour each time, which also makes all the pages that are made on demand."""
        self._note("census")
        for kind in (Kind.EXPRESSION, Kind.GENOTYPES):
            self.user.load(self._inputs.data[kind][0])
            self.user.tour()
        self.check(settled=True)
        user = self.user
        self.remains.check(user.window, user.study.dataset, user.controller.analysis)
        self.censuses.append(watch.Census.take(actions))
        census = self.censuses[-1]
        self._note(f"    {census.objects.total():,} Qt objects, {census.megabytes:.0f} MB")

    def close_window(self):
        """In mid-job."""
        self.user.shorten_work()
        while self.user.window.isVisible():
            self.user.compare()
            self.user.window.close()
            self.user.come_back()
        pump(400)  # A timer that is still set must start no new work.
        assert self.user.controller.jobs.idle, "Leaked threads: work began after closing"
        self._check_exports()
        self._drop_window()
        self.remains.check()
        watch.check_threads(self._threads)
        self._check_errors()
        self.tally["windows"] += 1

    def summary(self):
        tally, censuses, trend = self.tally, self.censuses, watch.memory_trend(self.censuses)
        thirds = censuses[0], censuses[len(censuses) // 2], censuses[-1]
        return "\n".join(
            [
                f"Seed {self._seed}: no error, no stale result and no leak.",
                f"Actions: {tally['actions']:,}, of which {tally['in mid-job']:,} in mid-job and "
                f"{tally['idle']:,} with nothing to act on",
                f"Checkpoints: {tally['settled']} settled and {tally['at once']} at once, "
                f"{tally['with plots']} of them with current plots; {tally['exports']} exports",
                f"Freed: {self.remains.count} windows, data sets and analyses "
                f"({tally['windows']} windows)",
                f"Threads: {len(self._threads)} at the start, {len(watch.threads())} at the end; "
                f"{psutil.Process().num_threads()} with the pools",
                "Qt objects at the start, middle and end: "
                + ", ".join(f"{census.objects.total():,}" for census in thirds),
                "Memory at the start, middle and end: "
                + ", ".join(f"{census.megabytes:.0f} MB" for census in thirds),
                "Its trend over the second half: "
                + ("too short to tell" if trend is None else f"{trend:+.1f} MB in 1,000 actions"),
            ]
        )

    def _new_window(self):
        window = MainWindow()
        window.show()
        self.user = RandomUser(window, self._inputs, self._rng, self.note_export)
        self.remains.follow(window)
        window.controller.opened.connect(self._follow_data)

    def _drop_window(self):
        self.user.window.deleteLater()
        self.user = None
        pump()

    def _follow_data(self):
        self.remains.follow(self.user.study.dataset, self.user.controller.analysis)

    def note_export(self, title, path):
        self._exports.append(fresh.Exported(self.user.window, title, path))

    def _check_exports(self):
        while self._exports:
            self.tally["exports"] += self._exports.pop().check(self.user.window)

    def _check_errors(self):
        assert not self.errors, f"An error: {self.errors[0]}"
        assert not self.user or "error" not in self.user.window.notices.bars, "An error notice"

    def _note(self, text):
        self._trail.append(text)
        if self._verbose:
            print(text, flush=True)
