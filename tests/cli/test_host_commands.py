"""The commands that need no board."""

import csv
import io
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import intbayes_host

SPECIES = ["setosa", "versicolor", "virginica"]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_train_reports_and_saves(cli):
    facts = cli.json("train", "iris.csv", "-o", "iris.ib")
    assert (facts["rows"], facts["test_rows"], facts["agreement"]) == (150, 45, 1)
    assert facts["classes"] == dict.fromkeys(SPECIES, 50)
    assert facts["accuracy"] == sum(facts["confusion"][s][at] for at, s in enumerate(SPECIES)) / 45
    assert facts["accuracy_interval"][0] < facts["accuracy"] > 0.9
    assert facts["flash_bytes"] == Path("iris.ib").stat().st_size
    text = cli("train", "iris.csv", "-o", "my iris.ib")
    for words in "70/30", "commonest class gets 33.3%", "recall", "intbayes deploy 'my iris.ib'":
        assert words in text


def test_train_options(cli):
    facts = cli.json("train", "iris.csv", "--ignore", "1,petal_width", "--split", "50%")
    assert (facts["features"], facts["test_rows"]) == (["sepal_width", "petal_length"], 75)
    assert cli.json("train", "iris.csv", "--priors", "0.7, 0.3, 0")["recall"]["virginica"] == 0
    facts = cli.json("train", "iris.csv", "--model", "auto")
    assert sum(candidate["chosen"] for candidate in facts["candidates"]) == 1
    assert "<- chosen" in cli("train", "iris.csv", "--model", "auto")


def test_test_rows_may_have_other_columns_and_classes(cli):
    Path("test.csv").write_text(
        "species,petal_width,petal_length,sepal_width,sepal_length\n"
        "virginica,2.1,5.4,3.1,6.9\nrose,30,50,40,20\n"
    )
    facts = cli.json("train", "iris.csv", "--test", "test.csv")
    assert facts["confusion"] == {"virginica": [0, 0, 1], "rose": [0, 0, 1]}
    assert (facts["accuracy"], facts["unknown"]) == (0.5, {"virginica": 0, "rose": 1})


def test_one_row_per_class_is_scored_honestly(cli):
    Path("two.csv").write_text("x,label\n1.5,a\n9.5,b\n")
    assert "too few to hold any out" in cli("train", "two.csv")


def test_a_failed_run_loses_nothing(cli):
    cli("train", "iris.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "not a model" in cli.error("train", "iris.csv", "-o", "iris.csv")
    assert "not a web page" in cli.error("train", "iris.csv", "--report", "iris.csv")
    assert "2 priors for 3" in cli.error("train", "iris.csv", "--priors", "1,2")
    assert "folder that exists" in cli.error("train", "iris.csv", "--report", "no/r.html")
    assert "absent.csv" in cli.error("train", "absent.csv")
    assert "not an intbayes model" in cli.error("inspect", "iris.csv")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_predict_gives_a_row_per_input(cli):
    cli("train", "iris.csv")
    Path("new.csv").write_text(
        "petal_width;petal_length;sepal_width;sepal_length\n2,1;5,4;3,1;6,9\n0,2;;3,4;5,0\n"
    )
    assert cli("predict", "model.ib", "new.csv") == "label\nvirginica\nsetosa\n"
    header, _, second = rows_of(cli("predict", "model.ib", "new.csv", "--proba"))
    assert header == ["label", *(f"p_{name}" for name in SPECIES)]
    assert list(map(float, second[1:])) == [1, 0, 0]


def test_an_unreadable_row_keeps_its_place_and_gets_no_label(cli):
    cli("train", "iris.csv", "--model", "lda")
    Path("new.csv").write_text("5,3.4,1.5,0.2\n5,3.4\n6.9,3.1,5.4,2.1\n")
    assert rows_of(cli("predict", "model.ib", "new.csv"))[1:] == [["setosa"], [""], ["virginica"]]
    assert "line 2" in cli.err


def test_names_stay_text_everywhere(cli):
    labels = ["=1+1", "<script>alert(1)</script>", "bell\x07", "a,b"]
    with open("odd.csv", "w", newline="") as file:
        rows = [[10 * at + step / 4, label] for step in range(6) for at, label in enumerate(labels)]
        csv.writer(file).writerows([['"><img src=x>', "label"], *rows])
    assert "\x07" not in cli("train", "odd.csv", "--report", "r.html") + cli("inspect", "model.ib")
    predicted = rows_of(cli("predict", "model.ib", "odd.csv"))[1:5]
    assert predicted == [["'=1+1"], [labels[1]], ["bell\\x07"], ["a,b"]]

    tags, text = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), text.append
    parser.feed(Path("r.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link"} & set(tags) and tags.count("polyline") == 4
    assert {labels[1], '"><img src=x>'} <= set(text)


@pytest.mark.parametrize("kind", ["nb", "mixture", "lda", "qda"])
def test_the_report_ranks_the_petals_first(cli, kind):
    cli("train", "iris.csv", "--model", kind, "--report", "r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert page.index("petal_") < page.index("sepal_") and "nan" not in page


def test_inspect_shows_formats_and_clamps(cli):
    intbayes_host.fit(
        [[0, 10**9], [2, 10**9 + 2], [9, 10**9 + 4], [11, 10**9 + 6]], [0, 0, 1, 1]
    ).save("m.ib")
    plain, offset = cli.json("inspect", "m.ib")["formats"]
    assert (plain["q"], plain["clamp"], plain["offset"]) == (["Q18.11"], [-(2**18), 2**18], False)
    assert offset["offset"] and offset["clamp"][0] < 10**9 < offset["clamp"][1] < 1.01e9
    assert "ESP8266 yes" in cli("inspect", "m.ib")


def test_help_does_not_import_numpy():
    code = "import sys, intbayes_host.cli as cli; cli.main([]); assert 'numpy' not in sys.modules"
    assert "intbayes demo" in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_the_example_script_makes_the_same_model(cli):
    script = Path(__file__).parents[2] / "examples" / "train.py"
    subprocess.run([sys.executable, script, "iris.csv", "script.ib"], check=True)
    cli("train", "iris.csv")
    assert Path("script.ib").read_bytes() == Path("model.ib").read_bytes()
