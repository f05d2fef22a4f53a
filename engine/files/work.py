"""All that a .heni file holds."""

from dataclasses import dataclass, field

from engine.data.dataset import Dataset
from engine.training.run import Run
from engine.training.setup import Setup

SUFFIX = ".heni"
INDEX = "heni.json"
MOST_BYTES = 2_000_000_000  # unpacked
MOST_INDEX_BYTES = 50_000_000


@dataclass
class Work:
    setup: Setup = field(default_factory=Setup)
    runs: list[Run] = field(default_factory=list)
    current: Run | None = None  # one of `runs`
    note: str = ""
    own_data: list[Dataset] = field(default_factory=list)  # drawn or typed, in use or not
    left_out_columns: bool = False  # whether a table's left-out columns keep their cells
    command: str = ""  # stands for the command that made this, which may replace its own result

    @classmethod
    def of(cls, run: Run) -> "Work":
        return cls(run.setup.adopting(run.settings), [run], run)

    def trained_run(self) -> Run:
        """The run in view when the file was saved or, if that is untrained, the newest other."""
        current = self.current
        if current and (current.latest.updates or current.setup.start):
            return current
        trained = [run for run in self.runs if run.latest.updates]
        if not trained:
            raise ValueError("The file holds no trained network. Train it, and save it again.")
        return trained[-1]
