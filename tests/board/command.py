"""usage: command.py EMULATOR... CLARION, in the folder that has the board's libOpenCL.so."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

COMMAND = sys.argv[1:]
BOARD = Path.cwd()


class CommandOnABoard(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def clarion(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        environment = {"PATH": os.environ["PATH"], "QEMU_SET_ENV": f"LD_LIBRARY_PATH={BOARD}"}
        outcome = subprocess.run(
            [*COMMAND, *arguments], cwd=self.folder, env=environment, capture_output=True, encoding="utf-8"
        )
        self.assertEqual(outcome.returncode, status, outcome.stderr + outcome.stdout)
        return outcome

    def report(self, subcommand: str, *arguments: str) -> Any:
        return json.loads(self.clarion(subcommand, "--json", *arguments).stdout)

    def test_info_finds_the_vendors_library_and_survives_its_faults(self) -> None:
        (device,) = self.report("info", "--all")["devices"]
        self.assertEqual(device["library"], "libOpenCL")
        self.assertEqual((device["version"], device["profile"]), ("OpenCL 1.1", "EMBEDDED_PROFILE"))
        self.assertEqual(device["name"], "Tiny\ufffd GPU\ufffd[2J")
        self.assertEqual(device["memory_bytes"], 64 << 20)
        self.assertEqual(device["properties"]["CL_DEVICE_LOCAL_MEM_SIZE"], 1024)
        self.assertIn("crashed", device["properties"]["CL_DEVICE_MAX_CLOCK_FREQUENCY"]["error"])

    def test_doctor_does_not_ask_for_a_loader(self) -> None:
        text = self.clarion("doctor").stdout
        self.assertRegex(text, r"ok +libOpenCL is ")
        self.assertIn("the driver has no compiler", text)
        self.assertNotIn("ocl-icd", text)

    def test_verify_and_bench_skip_what_needs_a_compiler(self) -> None:
        self.assertIn("skipped  atomics: the driver has no compiler", self.clarion("verify", "atomics").stdout)
        results = self.report("bench", "--quick", "--only", "launch")["devices"][0]["results"]
        self.assertEqual({result["status"] for result in results}, {"skipped"})

    def test_profile_records_with_no_loader_and_reads_it_back(self) -> None:
        report = self.report("profile", "--", str(BOARD / "board-application"))
        self.assertEqual([(wait["function"], wait["count"]) for wait in report["waits"]], [("clFinish", 1)])
        self.assertEqual({leak["kind"] for leak in report["leaks"]}, {"context", "queue"})

    def test_explain_reads_a_code_that_was_printed_as_unsigned(self) -> None:
        self.assertEqual(self.report("explain", "4294967285")["errors"][0]["name"], "CL_BUILD_PROGRAM_FAILURE")

    def test_what_needs_clarions_driver_says_so(self) -> None:
        self.assertIn("Clarion's driver is missing", self.clarion("run", "true", status=3).stderr)


unittest.main(argv=sys.argv[:1], verbosity=2)
