"""The benchmarks still run. No time is asserted."""

import subprocess
import sys

import pytest

from bench.contenders import NAMES
from bench.report import TARGETS
from tests.harness.servers import ROOT

pytestmark = pytest.mark.slow


def output(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_server_benchmark_reports_every_contender_and_target(tmp_path):
    report = output("bench.server", "--brief", "--chart", tmp_path / "chart.svg")
    assert all(f"| {title} |" in report for title in (*NAMES, *(target[0] for target in TARGETS)))
    assert "The engine alone" in report
    assert NAMES[-1] in (tmp_path / "chart.svg").read_text()


def test_the_page_benchmark_reports_each_case():
    assert output("bench.page", "--taps", "2").count("| 300 |") == 3


def test_the_tuner_learns_weights():
    assert "'chain':" in output("bench.tune", "--batches", "1")
