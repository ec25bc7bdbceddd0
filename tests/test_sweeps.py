"""Lesson 09's runs, its search, the recording script, the records and their explorer."""

from dataclasses import replace

import numpy as np
import pytest

import dropout_lib as dl
from dropout_lib import sweeps
from dropout_lib.sweeps import Errors, Setting
from dropout_lib.widgets.gain_map import GainMap
from scripts import record_sweeps

SMALL = Setting(cases=200, width=16, epochs=50)


def test_a_small_pixel_is_the_mean_of_four():
    blocks = dl.datasets.mnist().X_test[:5].reshape(5, 14, 2, 14, 2)
    assert np.allclose(sweeps.small_digits().X_test[:5], blocks.mean(axis=(2, 4)).reshape(5, 196))


@pytest.mark.parametrize("name", ["X_train", "y_train", "X_test", "y_test"])
def test_no_reader_can_change_the_digits_that_later_runs_get(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(sweeps.small_digits(), name)[0] = 0


def test_each_epoch_trains_on_fresh_shifts_of_the_original_digits(monkeypatch):
    batches, forward = [], dl.Dense.forward

    def watched(layer, x):
        if x.shape == (100, 196):
            batches.append(x.copy())
        return forward(layer, x)

    monkeypatch.setattr(dl.Dense, "forward", watched)
    sweeps.run(replace(SMALL, epochs=30, shift=0.5), 0)
    originals = {row.tobytes() for row in sweeps.small_digits().subset(200, 5000).X_train}
    seen = [row.tobytes() for row in np.concatenate(batches)]
    unmoved = np.mean([row in originals for row in seen])
    assert unmoved == pytest.approx(0.5 + 0.5 / 9, abs=0.04)  # one shift in nine is no move
    assert 1200 < len(set(seen)) <= 200 * 9


def test_a_run_learns_and_its_seed_repeats_it():
    errors = sweeps.run(SMALL, 0)
    assert errors.train < errors.test < 35
    assert errors == sweeps.run(SMALL, 0) != sweeps.run(SMALL, 1)


@pytest.mark.parametrize(
    "change",
    [
        {"cases": 300},
        {"label_noise": 0.3},
        {"width": 8},
        {"drop": 0.2},
        {"input_drop": 0.2},
        {"weight_decay": 0.02},
        {"max_norm": 0.5},
        {"epochs": 5},
        {"lr": 0.03},
        {"full_size": True},
    ],
    ids=str,
)
def test_each_setting_reaches_the_run(change):
    assert sweeps.run(replace(SMALL, **change), 0) != sweeps.run(SMALL, 0)


def test_early_stopping_keeps_a_network_from_before_the_wrong_labels_were_learnt():
    noisy = Setting(cases=300, label_noise=0.5, width=64, epochs=80)
    last, best = sweeps.run(noisy, 0), sweeps.run(replace(noisy, stop_early=True), 0)
    assert best.validation < last.validation - 3
    assert best.train > last.train + 10


def test_a_run_that_diverges_gets_every_digit_wrong():
    assert sweeps.run(replace(SMALL, lr=1e6), 0) == (100, 100, 100)


def test_validation_chooses_and_the_test_set_does_not():
    candidates = [Setting(lr=lr) for lr in (0.2, 0.1, 0.3)]
    point = sweeps.tune(candidates, lambda s, seed: Errors(-s.lr, s.lr + seed, -s.lr))
    assert point.setting.lr == 0.1
    assert point.validation.tolist() == [0.1, 1.1, 2.1]
    assert sweeps.Point.from_record(point.as_record()).trials == {s: s.lr for s in candidates}


def test_bad_requests_are_named():
    with pytest.raises(ValueError, match="at least one Setting"):
        sweeps.tune([])
    with pytest.raises(ValueError, match=r"sweep must be one of .*'rate'.*got 'rates'"):
        sweeps.load("rates")


def test_the_script_redoes_only_what_is_missing_or_stale(tmp_path, capsys, monkeypatch):
    def record():
        record_sweeps.main(["--tiny", "--sweep", "rate", "--folder", str(tmp_path)])
        return capsys.readouterr().out.count("already recorded")

    assert record() == 0
    first = (tmp_path / "rate.json").read_bytes()
    assert record() == 2
    assert (tmp_path / "rate.json").read_bytes() == first
    monkeypatch.setitem(sweeps.PLANS["rate"], ("width 256", "drop 0.1"), [Setting(drop=0.1)])
    assert record() == 1
    monkeypatch.setattr(dl.records, "RECORDED", tmp_path.parent)
    monkeypatch.setattr(sweeps.points, "FOLDER", tmp_path.name)
    assert len(sweeps.load("rate")["width 256"]["drop 0.1"].trials) == 1


def test_a_tiny_trial_cannot_overwrite_the_records(capsys):
    with pytest.raises(SystemExit):
        record_sweeps.main(["--tiny"])
    assert "--tiny needs --folder" in capsys.readouterr().err


@pytest.mark.parametrize("sweep", sweeps.PLANS)
def test_the_records_are_those_that_the_plans_ask_for(sweep):
    tasks = sweeps.load(sweep)
    points = {(task, name): point for task in tasks for name, point in tasks[task].items()}
    assert {key: list(point.trials) for key, point in points.items()} == sweeps.PLANS[sweep]
    for point in points.values():
        assert point.trials[point.setting] == min(point.trials.values()) == point.validation[0]
        assert len(point.test) == len(point.seeds) == 3


def test_every_rival_gets_as_many_trials_as_dropout():
    rivals = sweeps.PLANS["rivals"] | sweeps.PLANS["shifts"]
    assert {len(set(candidates)) for candidates in rivals.values()} == {15}


def test_the_map_shows_the_paired_gain_and_marks_doubt():
    def point(drop, test):
        return sweeps.tune([Setting(drop=drop)], lambda _, seed: Errors(0, 0, test[seed]))

    tests = {0.0: (9, 10, 11), 0.3: (8, 8, 8), 0.7: (8, 13, 12)}
    explorer = GainMap({"task": {str(drop): point(drop, test) for drop, test in tests.items()}})
    explorer.redraw()
    assert [number.get_text() for number in explorer.numbers] == ["+2.0", "-1.0?"]
    assert "+1.0, +2.0, +3.0" in explorer.status.value


def test_the_map_refuses_a_sweep_with_gaps():
    with pytest.raises(ValueError, match="every width"):
        GainMap(sweeps.load("rate"))


def test_the_error_axis_fits_the_chosen_width():
    explorer = GainMap(sweeps.load("map"), width=256)
    for width in explorer.widths:
        explorer.width.value = width
        explorer.redraw()
        highest = explorer.test.get_ydata().max()
        assert highest < explorer.axes[1].get_ylim()[1] < 2 * highest
