"""Runs the benchmark, whose folder is the argument, at tiny sizes beside Debian's PoCL. No time is judged."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

BENCH = Path(sys.argv.pop())
POCL = "pocl=/etc/OpenCL/vendors/pocl.icd"
SECOND_CLARION = f"twin={BENCH.parent / 'vendors'}"


def bench(*arguments: str, **environment: str) -> tuple[int, Any]:
    command = [sys.executable, str(BENCH), "--tiny", "--rounds=1", "--json", *arguments]
    finished = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | environment, check=False)
    return finished.returncode, json.loads(finished.stdout or "null")


def statuses(results: Any) -> list[str]:
    return [result["status"] for result in results.values()]


class Benchmark(unittest.TestCase):
    def test_every_result_is_right(self) -> None:
        with tempfile.NamedTemporaryFile() as chart:
            status, report = bench(POCL.replace("pocl=", "<pocl>="), "--svg", chart.name)
            self.assertIn("beside <pocl>", list(ElementTree.parse(chart.name).getroot().itertext()))
        self.assertEqual((status, len(report["kernels"])), (0, 20))
        for results in [*report["kernels"].values(), report["memory"], report["cores"], report["threads"]]:
            self.assertEqual(set(statuses(results)), {"right"})

    def test_a_family_of_each_other_set_is_right(self) -> None:
        for name, count in ("tuning", 4), ("held_out", 2):
            status, report = bench("--set", name, "--only=cryptography", POCL)
            self.assertEqual((status, len(report["kernels"])), (0, count))
            for results in report["kernels"].values():
                self.assertEqual(statuses(results), ["right", "right"])

    def test_a_wrong_output_is_outvoted_or_disputed(self) -> None:
        def with_wrong_pocl(*drivers: str) -> tuple[int, list[str], float | None]:
            status, report = bench("--only=bilateral", *drivers, POCL_EXTRA_BUILD_FLAGS="-Ddy=dx")
            return status, statuses(report["kernels"]["bilateral"]), report["geometric_means"]["pocl"]

        self.assertEqual(with_wrong_pocl(POCL, SECOND_CLARION), (0, ["right", "wrong", "right"], None))
        self.assertEqual(with_wrong_pocl(POCL), (1, ["disputed", "disputed"], None))

    def test_a_driver_that_fails_starts_again_for_the_next_kernel(self) -> None:
        _, report = bench("--only=viterbi", "--only=time_warp", POCL, POCL_EXTRA_BUILD_FLAGS="-Dviterbi=other")
        self.assertEqual(statuses(report["kernels"]["viterbi"]), ["unchecked", "failed"])
        self.assertEqual(statuses(report["kernels"]["time_warp"]), ["right", "right"])

    def test_an_outside_program_is_checked_against_another_driver(self) -> None:
        status, report = bench("--only=clblast*", SECOND_CLARION)
        self.assertEqual((status, statuses(report["clblast_sgemm"])), (0, ["right", "right"]))

    def test_a_program_that_is_not_installed_is_left_out(self) -> None:
        status, report = bench("--only=hashcat*", SECOND_CLARION, PATH="/no/such/folder")
        self.assertEqual((status, "hashcat_md5" in report), (0, False))

    def test_mistaken_arguments_are_refused(self) -> None:
        self.assertEqual(bench("--only=nothing", POCL), (1, None))
        self.assertEqual(bench("absent=/no/such/folder"), (2, None))
        self.assertEqual(bench("--set=/no/such/folder"), (2, None))


unittest.main()
