import pytest

from hiddenpop.simulate.convenience import simulate_convenience


@pytest.mark.parametrize(
    ("frame", "printed"),
    [
        ("population", [0.200, 0.300, 2.300, 5.300, 0.602, 0.159, 0.538, 1.600]),
        ("sample", [0.041, 0.077, 2.836, 5.988, 0.688, 0.049, 0.478, 2.727]),
    ],
)
def test_averages_are_those_of_the_papers_first_table(frame, printed):
    people = getattr(simulate_convenience(600_000, sample_size=30_000, rng=1), frame)
    x1, x5 = people["x1"], people["indicator:x5"]
    columns = [x1 == "1", x1 == "2", people["x2"], people["x3"], people["indicator:x4"]]
    columns += [x5 == "1", x5 == "2", people["indicator:x7"]]
    assert [column.mean() for column in columns] == pytest.approx(printed, rel=0.01, abs=0.008)
