"""Learning from a CSV file on the board."""

import pytest

import intbayes
from intbayes._calls.cells import moments
from intbayes_host.reading import read_table
from samples import fit_classes, model_of, table


def learn_on_board(data):
    with open("rows.csv", "wb") as file:
        file.write(data)
    model = intbayes.new(["x", "y"], KERNEL)
    error = raised(model.learn_csv, "rows.csv")
    tallies = [(list(tally.cells), tally.offsets) for tally in model._learner.tallies]
    return error and error[1], model.labels, tallies


def learn_file(runtime, data):
    error, labels, tallies = runtime(learn_on_board, data)
    found = [[moments(*tally, at) for at in (0, 1)] for tally in tallies]
    means = [[mean / 2**scale if n else None for n, mean, _, scale in row] for row in found]
    return error, labels, means


@pytest.mark.parametrize(
    "data",
    [
        b"1.5,2,a\n3,,b\n",
        b"x,y,label\n1.5,2,a\n3,nan,b",
        b"\xef\xbb\xbfx,y,label\r\n\r\n1.5, 2 ,a\r\n,,\r\n3,None,b\r\n",
        b"first,second,kind\n15e-1,+2.00,a\n3.,?,b\n",
        b"label,y,time,x\na,2,12:00,1.5\nb,,12:01,3\n",
        b"x,y,label\n1.5,2,a\nx,y,label\n3,,b\n",
        b"x;y;label\n1.500;2.0;a\n3;;b\n",
        b"x;y;label\n1,5;2;a\n3;;b\n",
        b"x,y,kind,\n1.5,2,a,\n3,,b,\n",
        b"x,y,class,note\n1.5,2,a,ok\n3,,b,ok\n",
        b"Y, X ,Label\n2,1.5,a\n,3,b\n",
        b"Timestamp,x,y,kind\n17,1.5,2,a\n18,3,,b\n",
        b"millis,first,second,kind\n17,1.5,2,a\n18,3,,b\n",
        b"2024-05-01 12:00:00,1.5,2,a\n2024-05-01 12:00:01,3,,b\n",
        b"1714564800,1.5,2,a\n1714564801,3,,b\n",
        b"1.5,2,a\n3,,b\n4,",
        b"1.5,2,a\n3,,b\n4,5,",
        b"1.5,2,a\n3,,b\n\0\0\0",
        b"# From the bench, at noon, by hand.\n#\nx,y,label\n1.5,2,a\n3,,b\n",
        b"# x,y,label\n1.5,2,a\n3,,b\n",
        b"1.5\t2\ta\n3\t\tb\n",
        b'"x","y","note","label"\n"1.5",2,"one, ""two""","a"\n3,"",,"b"\n',
    ],
)
def test_what_loggers_and_spreadsheets_write(runtime, data):
    assert learn_file(runtime, data) == (None, ["a", "b"], [[1.5, 2], [3, None]])


def test_a_point_that_may_group_thousands_is_refused(runtime):
    error, labels, _ = learn_file(runtime, b"x;y;label\n2.097;680;a\n-12.500;1,5;b\n")
    assert "may group thousands" in error and labels == []


def test_one_class_may_be_spelled_in_several_ways(runtime):
    data = b"1,1,Red\n1,1,red\n1,1,A\n1,1,a\n1,1,6.0\n1,1,6\n"
    assert learn_file(runtime, data)[1] == ["Red", "A", "a", 6]


ROWS = "".join(f"{at * 7 % 5},{at * at % 7},{{{at % 2}}}\n" for at in range(20))


@pytest.mark.parametrize(
    "text",
    [
        "Y,X,label\n" + ROWS.format("apple", "plum"),
        "x,y,label\n" + ROWS.format("apple", "plum") + "7,4,pl",
        "x,y,label\n" + ROWS.format("apple", "plum") + "7,4,pear",
        "x,y,label\n" + ROWS.format("apple", "plum") + "7,4,pl\n",
        "x,y,label\n" + ROWS.format("walk", "None"),
        "x,y,label\n" + ROWS.format("1.1", "1.10"),
        "x,y,label\n" + ROWS.format("001", "1"),
        "x,y,label\n" + ROWS.format("6", "6.0") + ROWS.format("+7", "7.00"),
        "timestamp,x,y,kind\n"
        + "".join(f"{10 * at},{row}\n" for at, row in enumerate(ROWS.format("a", "b").split())),
    ],
    ids=lambda text: text[-14:],
)
def test_the_board_reads_what_the_host_reads(runtime, tmp_path, text):
    error, labels, means = learn_file(runtime, text.encode())
    read = read_table([tmp_path / "rows.csv"])
    columns = [[name.lower() for name in read.features].index(name) for name in "xy"]
    assert not error and sorted(map(repr, labels)) == sorted(map(repr, read.labels))
    for label, found in zip(labels, means, strict=True):
        rows = read.X[read.y == read.labels.index(label)]
        assert found == pytest.approx(rows[:, columns].mean(axis=0), abs=1e-5)


@pytest.mark.parametrize("labels", [("a", "b", "NA"), ("1", "2", "error")])
def test_what_the_host_would_not_take_as_a_label_is_refused(runtime, labels):
    error, found, _ = learn_file(runtime, (ROWS.format(*labels) + f"1,1,{labels[2]}\n").encode())
    assert f"'{labels[2]}' may mark rows without a label" in error and not found


def test_a_word_may_join_a_model_whose_labels_are_numbers(tmp_path):
    (tmp_path / "rows.csv").write_text("1,2,3,4,weed\n")
    model = intbayes.loads(model_of("iris").data)
    assert model.learn_csv(tmp_path / "rows.csv") == 1 and model.labels[-1] == "weed"


def test_a_file_without_rows_is_an_error(runtime):
    assert learn_file(runtime, b"x,y,label\n")[0] == "rows.csv has no rows of readings"


def test_whole_numbers_stay_whole(runtime):
    data = '1000000000001,0,7\n-1000000000001.0,0,-7\n0,0,07\n,,"é, ü"'.encode()
    _, labels, means = learn_file(runtime, data)
    assert labels == [7, -7, "07", "é, ü"]
    assert [row[0] for row in means] == [10**12 + 1, -(10**12) - 1, 0, None]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1,2,a\n\n1,two,a\n", "line 3: 'two' is not a number"),
        (b"1,two,a\n1,2,a\n", "line 1: 'two' is not a number"),
        (b"1,2,a\n1,2\n", "line 2: it has 2 cells, not 3"),
        (b"1,2,a\n1,2,\n", "line 2: it has no label"),
        (b"1,2,a\n1,inf,b\n", "line 2: reading 1 is infinite"),
        (b"1,2,a\n1,2,\xff\n", "line 2: it is not UTF-8"),
        (b"1,2,3,a\n", "line 1: it needs 2 readings and a label"),
        (b"12:00,1,2,a\n7,1,2,a\n", "line 2: '7' is not a time"),
        (b"timestamp,x,y\n1,2,3\n", "line 1: it has no column for the label"),
        (b"1,2,1e3\n", "line 1: the label '1e3' cannot be kept"),
        (b"1,2,a\n1,2,?\n", "line 2: it has no label"),
        (b"y,z,label\n1,2,a\n", "line 1: column 'y' is out of place"),
        (b"x,y,kind,note\n1,2,a,ok\n", "line 1: several columns could hold the label"),
        (b"x,y,label\r1,2,a\r", "line 1: its lines end in CR alone"),
        (b"1,2,a\r" * 1000, "line 1: it is too long"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_learned(runtime, data, cause):
    error, labels, means = learn_file(runtime, data)
    assert error.startswith("rows.csv, " + cause) and labels == means == []


@pytest.mark.parametrize("predicting", [False, True])
def test_a_bad_file_leaves_a_trained_model_as_it_was(tmp_path, predicting):
    trained = fit_classes({1.5: [[0], [2]], 2.5: [[10], [12]]})
    (tmp_path / "rows.csv").write_text("50,1.5\n20,new\nbad,1.5\n")
    model = intbayes.loads(trained.data)
    with pytest.raises(ValueError, match="line 3"):
        model.learn_csv(tmp_path / "rows.csv", lambda _: predicting and model.predict([1]))
    assert model.labels == [1.5, 2.5]
    assert model.predict_proba([5.9]) == trained.predict_proba([[5.9]])[0].tolist()


def test_iris_trains_with_progress(runtime, tmp_path):
    def train(X):
        model, seen = intbayes.new(["a", "b", "c", "d"], KERNEL), []
        return model.learn_csv("iris.csv", seen.append), seen, [model.predict(x) for x in X]

    X, y = table("iris")
    lines = [",".join(map(str, [*x, label])) for x, label in zip(X, y, strict=True)]
    (tmp_path / "iris.csv").write_text("\n".join(lines))
    rows, seen, labels = runtime(train, X.tolist())
    assert (rows, seen, labels) == (150, list(range(1, 101)), model_of("iris").predict(X))
