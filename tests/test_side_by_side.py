"""Runs in other processes give what they would give in this one."""

import os
import traceback

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import dropout_lib as dl


def test_the_networks_are_those_of_a_plain_loop_and_in_its_order():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 300)), rng.integers(2, size=200)

    class Doubled(dl.ReLU):  # as a class defined in a notebook, it cannot be imported
        def forward(self, x):
            return 2 * dl.relu(x)

        def slope(self, x):
            return 2 * super().slope(x)

    def trained(seed):
        net = dl.mlp([300, 601, 2], drop=0.2, seed=seed)
        net.layers[1] = Doubled()
        dl.train(net, X, y, epochs=1 + seed, lr=0.001, seed=seed)
        return net

    seeds = [4, 0, 3, 1, 2]
    for net, seed in zip(dl.side_by_side(trained, iter(seeds)), seeds, strict=True):
        assert isinstance(net.layers[1], Doubled)
        for ours, theirs in zip(net.parameters, trained(seed).parameters):
            assert_array_equal(ours, theirs)


def test_no_items_give_no_results():
    assert dl.side_by_side(abs, []) == []


def test_an_error_shows_the_line_at_fault_and_nothing_of_the_workers():
    def layer(drop):
        return dl.Dropout(drop)

    with pytest.raises(ValueError, match=r"drop must be a number in \[0, 1\), got 2") as caught:
        dl.side_by_side(layer, iter([0.5, 2]))
    shown = "".join(traceback.format_exception(caught.value))
    assert "return dl.Dropout(drop)" in shown and "joblib" not in shown


def test_an_error_that_only_a_worker_meets_is_not_hidden():
    here = os.getpid()
    with pytest.raises(ZeroDivisionError):
        dl.side_by_side(lambda _: 1 / (os.getpid() == here), range(2))


def test_what_the_calls_print_arrives_in_their_order(capsys):
    dl.side_by_side(print, range(6))
    assert capsys.readouterr().out == "0\n1\n2\n3\n4\n5\n"


def test_the_calls_leave_this_process_unless_it_is_held_to_one_thread():
    assert os.getpid() not in dl.side_by_side(lambda _: os.getpid(), range(3))
    with dl.threads.one_thread():
        assert dl.side_by_side(lambda _: os.getpid(), range(3)) == [os.getpid()] * 3


def test_each_call_changes_only_its_own_copy():
    large = np.zeros(2**18)

    def added(amount):
        large[:] += amount
        return large[0]

    assert dl.side_by_side(added, [1, 2, 3]) == [1, 2, 3]
    assert not large.any()
