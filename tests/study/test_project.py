import io
import json
import zipfile
from dataclasses import dataclass, fields, is_dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from numpy.testing import assert_allclose, assert_array_equal

import fa_model as fa
from fa_model.base.notices import InputError
from fa_model.data.dataset import Arrangement
from fa_model.importing.sources import reread
from fa_model.study import archive, schema
from fa_model.study.checks import Checks
from fa_model.study.project_file import project_bytes, save_project
from tests.importing.files import SURVEYS
from tests.samples import DATA, holzinger
from tests.study.projects import LATER_FORMS, members, reopened, thesis
from tests.writing import studies

VERSION_1, VERSION_2 = DATA / "version1" / "holzinger.latens", DATA / "version2" / "thesis.latens"
EXPECTED = {
    f"version{version}/{name}": expected
    for version in range(1, schema.FORMAT_VERSION + 1)
    for name, expected in json.loads(
        (DATA / f"version{version}/expected.json").read_bytes()
    ).items()
}
# Fields that are worked out again on opening, or stored in another place.
UNSTORED = {
    "Key": {"source"},
    "PublishedLoadings": {"source"},
    "Study": {"dataset", "origin"},
    "NamedAnalysis": {"untouched"},
    "Dataset": {"index", "summary", "notices", "questions"},
    "Block": {"title"},
    "Sheet": {"siblings"},
    "LongFormat": {"sheet"},
}


def rewritten(path, parts, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return path


def with_json(path, name, change, source=VERSION_1):
    parts = members(source)
    change(record := json.loads(parts[name]))
    return rewritten(path, parts | {name: json.dumps(record)})


@pytest.mark.parametrize("make", [studies.named, studies.awkward, studies.from_matrix])
def test_a_reopened_project_gives_the_same_numbers(make):
    result = make()
    pinned = (result.options.change(preset="psych", factors=1),)
    study = fa.Study.of(result, name="=Name", pinned=pinned, checks=Checks(50, True))
    project = reopened(study)
    assert project.analyses == study.analyses
    again = fa.analyze(project.dataset, project.options)
    pd.testing.assert_frame_equal(again.loadings, result.loadings, check_exact=True)
    assert (again.wording, again.fit) == (result.wording, result.fit)


@pytest.mark.parametrize("path", [*sorted(SURVEYS.iterdir()), DATA / "harman74.csv"], ids=str)
def test_a_data_set_comes_back_whole(path):
    data = fa.read(path)
    back = reopened(fa.Study(data, included=frozenset(data.by_name))).dataset
    for name in ("blocks", "notices", "questions", "options", "suspect_values", "answer_sets"):
        assert getattr(back, name) == getattr(data, name)
    for old, new in zip(data.columns, back.columns, strict=True):
        for name in ("name", "wording", "role", "scale", "stem"):
            assert getattr(old, name) == getattr(new, name)
        assert_array_equal(old.values, new.values)
    assert_array_equal(back.matrix, data.matrix)
    assert str(back.source) == path.name
    assert reread(back, back.options).summary == back.summary
    assert data.summary.endswith(back.summary)  # which no longer tells sheets apart


def test_numpy_scalars_are_saved_as_plain_values(tmp_path):
    options = {"factors": np.int64(2), "salient": np.float32(0.5), "normalize": np.False_}
    result = fa.analyze(holzinger(), **options)
    assert fa.open_project(fa.export(result, tmp_path / "a.latens")).options == result.options


def test_a_project_stands_alone_and_can_be_saved_over(tmp_path):
    result = studies.surveyed(tmp_path)
    path = fa.export(result, tmp_path / "a.latens")
    (tmp_path / "survey.csv").unlink()
    dataset = fa.open_project(save_project(fa.open_project(path), path)).dataset
    assert dataset.options.missing_codes == (-9,)
    assert reread(dataset, dataset.options.change(where="gender=man")).kept.sum() == 60


def test_it_holds_open_formats_and_no_sentence_of_ours():
    study = thesis()
    parts = members(io.BytesIO(project_bytes(study)))
    assert all(name.endswith((".json", ".npy")) for name in parts)
    stored = b"".join(parts.values()).decode("utf-8", "replace")
    dataset, reason = study.dataset, study.showing(0).options.dropped[0].reason
    said = [reason, dataset.summary, dataset.questions[0].message, dataset.blocks[0].title]
    assert all(said)
    assert not [text for text in said if text in stored]
    assert reopened(study).showing(0).options.dropped[0].reason == reason


def test_every_field_is_stored_or_known_not_to_be():
    for kind, stored in schema.SCHEMA.items():
        if is_dataclass(kind):
            names = {field.name for field in fields(kind)}
            assert names - stored.keys() == UNSTORED.get(kind.__name__, set()), kind


def test_a_field_added_to_a_class_damages_no_file(monkeypatch):
    @dataclass(frozen=True)
    class Later(Arrangement):
        waves: int = 1

    monkeypatch.setitem(schema.SCHEMA, Later, schema.SCHEMA[Arrangement])
    monkeypatch.setitem(schema.SCHEMA[type(thesis().dataset)], "arrangement", Later)
    assert [fa.open_project(x).dataset.arrangement.waves for x in (VERSION_1, VERSION_2)] == [1, 1]


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("saved_again", [False, True])
def test_each_version_gives_what_it_gave_when_it_was_saved(name, saved_again):
    study, expected = fa.open_project(DATA / f"{name}.latens"), EXPECTED[name]
    study = reopened(study) if saved_again else study
    dataset = study.dataset
    said = [[n.kind, list(n.items), n.message] for n in (*dataset.notices, *dataset.questions)]
    assert dataset.summary == expected["summary"]
    assert [notice[:2] for notice in said] == [notice[:2] for notice in expected["notices"]]
    assert said[: len(dataset.notices)] == expected["notices"][: len(dataset.notices)]
    for options, then in zip((study.options, *study.pinned), expected["results"], strict=True):
        if "problem" in then:
            with pytest.raises(InputError) as refusal:
                fa.analyze(dataset, options)
            assert refusal.value.notice.kind == then["problem"]
            continue
        result = fa.analyze(dataset, options)
        assert (list(result.items), list(result.factor_names)) == (then["items"], then["names"])
        assert dataset.rows[result.analysis.used].tolist() == then["rows"]
        assert_allclose(result.loadings, then["loadings"], atol=2e-6)


def test_version_1_keeps_its_trail_checks_rules_and_included_columns():
    study = fa.open_project(VERSION_1)
    assert study.options.dropped == (fa.Drop("x2", "weakest loading"),)
    assert (len(study.pinned), study.checks) == (1, Checks(200, True, "school"))
    assert study.result().fit.chi_square == pytest.approx(18.00748, abs=1e-4)
    half = fa.open_project(DATA / "version1" / "half.latens")
    assert [rule.rule for rule, _ in half.sample.flow()] == ["condition", "rows"]
    assert sum(count for _, count in half.sample.flow()) == 47
    assert_array_equal(half.changed(seed=99).result().analysis.rows, half.result().analysis.rows)
    assert fa.open_project(DATA / "version1" / "addresses.latens").included == {"email"}
    assert not fa.open_project(DATA / "version1" / "no_addresses.latens").included


def test_version_2_keeps_its_analyses_names_and_half():
    study = fa.open_project(VERSION_2)
    assert study.names == ("Social media", "Procrastination")
    assert (study.sample.size, study.sample.holdout.held.sum()) == (140, 70)
    first = study.showing(0).result()
    assert first.factor_names == ("Compulsive use", "Comparison")
    assert_allclose(first.loadings.loc["V7"], [0.573512, 0.156944], atol=1e-5)


def test_a_pickle_is_refused(tmp_path):
    np.save(stream := io.BytesIO(), np.array([{}] * 140), allow_pickle=True)
    parts = members(VERSION_2) | {"data/rows.npy": stream.getvalue()}
    with pytest.raises(InputError, match="damaged"):
        fa.open_project(rewritten(tmp_path / "a.latens", parts))


def test_saving_erases_nobody_elses_work(tmp_path):
    path, mine, theirs = tmp_path / "a.latens", set(), set()
    save_project(study := thesis(), path, known=mine)
    theirs |= mine
    save_project(study.changed(factors=2), path, known=theirs)
    with pytest.raises(InputError, match="another window"):
        save_project(replace(study, current=0), path, known=mine)
    assert fa.open_project(path).options.factors == 2
    assert [file.name for file in tmp_path.iterdir()] == ["a.latens"]


def test_a_script_erases_nothing_that_was_saved_since_it_opened_the_project(tmp_path):
    path = fa.export(thesis(), tmp_path / "a.latens")
    mine, theirs = fa.open_project(path), fa.open_project(path)
    for name in ("Theirs", "Theirs again"):
        fa.export(fa.update_data(theirs, LATER_FORMS).study.revised(name=name), path)
    with pytest.raises(InputError, match="another window"):
        fa.export(mine.revised(name="Mine"), path)
    assert fa.open_project(path).names[1] == "Theirs again"
    assert fa.export(mine, tmp_path / "b.latens").exists()


def test_a_newer_version_is_refused_whatever_else_it_holds(tmp_path):
    path = rewritten(tmp_path / "a.latens", {"project.json": '{"format": "latens", "version": 99}'})
    with pytest.raises(InputError, match="newer version of Latens"):
        fa.open_project(path)


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x05\x06" + bytes(18), None])
def test_other_files_get_a_plain_message(tmp_path, content):
    if content is not None:
        (tmp_path / "a.latens").write_bytes(content)
    with pytest.raises(InputError, match=r"not a Latens project|Cannot open a\.latens"):
        fa.open_project(tmp_path / "a.latens")


def test_bombs_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.latens"

    def one_member_for_all(index):
        index["columns"][-2]["values"] = index["columns"][-1]["values"]

    with pytest.raises(InputError, match="damaged"):
        fa.open_project(with_json(path, "data/dataset.json", one_member_for_all))
    with pytest.raises(InputError, match="damaged"):
        fa.open_project(rewritten(path, members(VERSION_1), zipfile.ZIP_BZIP2))
    with pytest.raises(InputError, match="damaged"):
        fa.open_project(rewritten(path, {"project.json": "[" * 100_000}))
    monkeypatch.setattr(archive, "MOST_BYTES", 10**6)
    parts = members(VERSION_1) | {"data/rows.npy": bytes(10**6)}
    with pytest.raises(InputError, match="more than Latens can open"):
        fa.open_project(rewritten(path, parts, zipfile.ZIP_DEFLATED))


def test_damaged_bytes_are_refused_or_harmless(tmp_path):
    path, whole, rng = tmp_path / "a.latens", VERSION_1.read_bytes(), np.random.default_rng(1)
    items = [f"x{j}" for j in range(1, 10)]
    expected, refused = fa.open_project(VERSION_1).dataset.answers(items), 0
    for trial in range(150):
        damaged = bytearray(whole[: rng.integers(len(whole))] if trial % 5 == 0 else whole)
        for place in rng.integers(len(damaged), size=2):
            damaged[place] = rng.integers(256)
        path.write_bytes(damaged)
        try:
            np.testing.assert_array_equal(fa.open_project(path).dataset.answers(items), expected)
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    "source", ["version1/half", "version2/thesis", "version3/absent", "version4/absent"]
)
@pytest.mark.parametrize("name", ["project.json", "data/dataset.json"])
def test_a_wrong_value_anywhere_gives_a_message_or_a_result(tmp_path, name, source):
    source, rng, refused = DATA / f"{source}.latens", np.random.default_rng(2), 0
    wrong = [None, True, -1, 2, 0.5, float("nan"), "", "x1", [], [[]], ["x"], {}]

    def spoil(record):
        while True:
            key = (
                rng.choice(list(record)) if isinstance(record, dict) else rng.integers(len(record))
            )
            if not (isinstance(record[key], dict | list) and record[key]) or rng.random() < 0.15:
                record[key] = wrong[rng.integers(len(wrong))]
                return
            record = record[key]

    for _ in range(settings().max_examples):
        try:
            project = fa.open_project(with_json(tmp_path / "a.latens", name, spoil, source))
            result = fa.analyze(project.dataset, project.options)
            assert np.isfinite(result.loadings).all(axis=None)
            assert reopened(project).names == project.names
        except InputError:
            refused += 1
    assert refused > 10
