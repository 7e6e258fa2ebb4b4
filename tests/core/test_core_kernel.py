"""Which CPU kernel runs. `make test-kernels` repeats the tests that depend on it under each."""

import os

import pytest
from core_games import run_python

import wingbeat as wb


def kernel(**switches):
    unset = {"WINGBEAT_PORTABLE": "", "WINGBEAT_NO_AVX512": ""}
    return run_python("import wingbeat; print(wingbeat.kernel())", **unset | switches).strip()


def test_each_switch_rules_out_its_kernels():
    best = kernel()
    assert best in ("portable", "bmi2", "bmi2+avx512")
    assert kernel(WINGBEAT_NO_AVX512="1") == best.removesuffix("+avx512")
    assert kernel(WINGBEAT_PORTABLE="1") == "portable"
    assert kernel(WINGBEAT_PORTABLE="0", WINGBEAT_NO_AVX512="0") == best


@pytest.mark.skipif("WINGBEAT_EXPECTED_KERNEL" not in os.environ, reason="no kernel was asked for")
def test_these_tests_run_on_the_kernel_that_was_asked_for():
    assert wb.kernel() == os.environ["WINGBEAT_EXPECTED_KERNEL"]
