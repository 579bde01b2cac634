"""Runs piglit's cl profile on the driver that OCL_ICD_VENDORS names.

Piglit itself exits with 0 whatever happens, and its summary hides a crash that follows passing sub-tests. This fails
for any test that does not pass or skip, except those that Clarion has a reason to fail.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

# All but the long generated series, of which it takes a few.
QUICK = [
    r"^(api|custom|interop)@",
    r"^program@(?!execute@)",
    r"^program@execute@(?!.*@)(?!atomic_|scalar-)",
    r"^program@execute@(store|vload|vstore)@.*-(half|short3)-",
]

# Tests that Clarion fails, and why. The excuse holds only if the test fails with this message.
EXCUSES = {
    # clBuildProgram "must be called" for a program made from a binary. The test makes a kernel without calling it.
    "api@clcreateprogramwithbinary": "clCreateKernel failed (error code: CL_INVALID_PROGRAM_EXECUTABLE)",
    # clGetCommandQueueInfo gives this error for CL_QUEUE_SIZE on a queue that is not on the device.
    "api@clgetcommandqueueinfo": "CL_INVALID_COMMAND_QUEUE): Get size of CL_QUEUE_SIZE",
    # The test wants version 1.1 in the answers. CL_DEVICE_OPENCL_C_VERSION must be at least 1.2 since OpenCL 1.2.
    "api@clgetdeviceinfo": "should contains 'OpenCL C 1.1'",
    # The ICD loader replaces the test's null platform with the default one, so the driver never sees it.
    "api@clgetextensionfunctionaddressforplatform": "return NULL if platform is not a valid platform",
    # The test wants no description without -cl-kernel-arg-info. Programs rely on drivers that give one all the same.
    "api@clgetkernelarginfo": "Trigger CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
    # Since OpenCL 3.1, clSetKernelArg's size "may be zero" for a local argument.
    "api@clsetkernelarg": "if arg_size is zero and the argument is declared with the __local qualifier",
    # The test wants denormals flushed. -cl-denorms-are-zero is "a performance hint", which a compiler may ignore.
    "program@execute@amdgcn-f32-inline-immediates": "but got 0.000000 (0x40)",
    # Debian's package lacks the header that the test includes.
    "program@build@include-directories": "'include_test.h' file not found",
}


def run(patterns: list[str], jobs: int, folder: Path) -> dict[str, Any]:
    command = ["piglit", "run", "cl", str(folder), "--overwrite", "--timeout=120", "--log-level=dummy"]
    command += ["--all-concurrent", f"--jobs={jobs}", *(f"--include-tests={pattern}" for pattern in patterns)]
    subprocess.run(command, check=True, env={**os.environ, "PIGLIT_COMPRESSION": "none"})
    tests: dict[str, Any] = json.loads((folder / "results.json").read_text(encoding="utf-8"))["tests"]
    return tests


def outcome_of(name: str, test: dict[str, Any]) -> str:
    if test["returncode"] is not None and test["returncode"] < 0:
        return "crashed"
    if test["result"] in ("pass", "skip") and not test["returncode"]:
        return "passed" if test["result"] == "pass" else "skipped"
    is_excused = name in EXCUSES and test["result"] == "fail" and EXCUSES[name] in test["out"] + test["err"]
    return "excused" if is_excused else "failed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="regular expressions for the tests to run")
    parser.add_argument("--quick", action="store_true", help="add the patterns that CI uses")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tests = run(options.patterns + (QUICK if options.quick else []), options.jobs, Path(scratch) / "results")

    counts: Counter[str] = Counter()
    for name, test in sorted(tests.items()):
        outcome = outcome_of(name, test)
        counts[outcome] += 1
        if outcome in ("crashed", "failed"):
            print(f"{outcome.upper()} {name}\n{test['command']}\n{test['out'][-1500:]}\n{test['err'][-1500:]}")
    print(", ".join(f"{counts[name]} {name}" for name in ("passed", "skipped", "excused", "failed", "crashed")))
    return 0 if counts["passed"] and not counts["failed"] and not counts["crashed"] else 1


if __name__ == "__main__":
    sys.exit(main())
