import numpy as np

from engine.analysis.other_table import input_names
from engine.data.reach import Reach
from engine.data.tables.reading import read_pasted
from engine.data.tables.roles import to_dataset
from engine.files.exports.predictions import predict_table
from engine.training.run import Run
from engine.training.setup import Setup


def test_only_the_training_rows_set_the_range_and_gaps_and_categories_are_never_far():
    rows = ["10.5,a,1.5", "20.5,b,2.5", ",a,3.5", "15.5,a,3.1", "900.5,c,4.5"]
    table = read_pasted("\n".join(["size,kind,y", *rows]))
    reach = Reach.of(to_dataset(table, {"use": ("size", "kind")}), np.arange(4))
    x = np.array([[5.4, 0], [5.6, 7], [25.4, 0], [25.6, 0], [np.nan, 0]])
    assert reach.is_far(x).tolist() == [[far, False] for far in (True, False, False, True, False)]
    assert "size (10.5 to 20.5)" in reach.warning(np.array([True, False]))


def test_a_table_in_other_units_is_marked():
    run = Run.begin(Setup("iris"))
    names = input_names(run.model())
    table = read_pasted(",".join(names) + "\n5.1,3.5,1.4,0.2\n51,3.5,1.4,0.2", expected=names)
    predictions = predict_table(run.model(), table, run.problem)
    assert predictions.far.tolist() == [False, True]
    assert names[0] in predictions.notes[-1]
