"""The files that the random user opens. They are small, so that a run takes many turns."""

from app.formats.dataset import Kind
from app.study.file.saving import save_study
from tests import expression_support
from tests.study_support import expression_snapshot, genotype_snapshot
from tests.support import first_of_each, simulate, write_bed, write_sheet


class Inputs:
    """All ids begin alike, so a sheet also fits other data in part, as a wrong one might."""

    def __init__(self, folder):
        self.data, self.sheets = {kind: [] for kind in Kind}, {}
        for seed, (sizes, missing) in enumerate(
            [((14, 12, 10), 0.05), ((25, 20), 0), ((4, 3), 0.3)]
        ):
            own = folder / f"set{seed}"
            own.mkdir()
            counts, truth = simulate(sizes, 400, 0.1, missing, seed)
            counts[1] = counts[0]  # For the page of relatives.
            self._add(Kind.GENOTYPES, write_bed(own, counts), truth)
            values, truth = expression_support.simulate(
                [size // 2 + 1 for size in sizes], 60, missing=missing / 3, seed=seed
            )
            table = expression_support.write_table(own / "genes.csv", values)
            self._add(Kind.EXPRESSION, table, truth)
        self.studies = []
        for make in (genotype_snapshot, expression_snapshot):
            (own := folder / make.__name__).mkdir()
            self.studies.append(own / "study.stratiscope")
            save_study(make(own), self.studies[-1])
        self.bad = [folder / name for name in ("bad.bed", "bad.csv", "bad.stratiscope")]
        for path in self.bad:
            path.write_bytes(bytes(range(256)))
        self.outputs = folder / "outputs"
        self.outputs.mkdir()

    def _add(self, kind, path, truth):
        self.data[kind].append(path)
        self.sheets[path] = [
            write_sheet(path.with_name(f"{kind} {name}.csv"), labels)
            for name, labels in (("truth", truth), ("few", first_of_each(truth, 4)))
        ]
