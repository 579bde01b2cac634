"""Gives the benchmark, whose folder is the argument, kernels that describe themselves rightly and wrongly."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BENCH = Path(sys.argv.pop())
TWIN = f"twin={BENCH.parent / 'vendors'}"
SIZE = "//: size n = tiny 8, cpu 64, gpu 512\n"

# It writes only if it gets all that its lines state, and an output of zeros is never right.
PROBE = """//: range n, 2 + 2 * 2, (n - 2) / 3
//: group 4, 3, 1
//: read int steps[n] from -3 below -1
//: read uchar picture[n, 2] from 255 below 255
//: local float room[12]
//: pass float half_way = -n / -16
//: write int seen[1] from 7 below 8
//: write float painted[3, 1]
//: write uchar verdict[1]
kernel void probe(global const int *steps, read_only image2d_t picture, local float *room, float half_way,
                  global int *seen, write_only image2d_t painted, global uchar *verdict)
{
    if (get_global_id(0) || get_global_id(1) || get_global_id(2))
        return;
    room[11] = half_way;
    bool is_right = get_global_size(0) == 8 && get_global_size(1) == 6 && get_global_size(2) == 2 &&
                    get_local_size(0) == 4 && get_local_size(1) == 3 && room[11] == 0.5f && (*seen)++ == 7 &&
                    get_image_width(picture) == 8 && read_imagef(picture, (int2)(7, 1)).w == 1;
    int found = 0;
    for (int i = 0; i < 8; i++)
        found |= 1 << -steps[i];
    write_imagef(painted, (int2)(2, 0), (float4)0.25f);
    *verdict = is_right && found == (1 << 3 | 1 << 2);
}
"""

MISTAKES = {
    "rnage n": "there is no setting 'rnage'",
    "range m": "there is no size 'm'",
    "range n / 3": "is not a whole number",
    "range n / 0": "inf is not from 1 to",
    "range n - 8": "0 is not from 1 to",
    "range (n": "expected ')'",
    "range n *": "expected a number",
    "range n n": "unexpected 'n'",
    "range 1, 1, 1, 1": "unexpected ', 1'",
    "range " + "(" * 10000: "more than 32 deep",
    "group 4": "does not divide a range",
    "size n = tiny 1, cpu 2, gpu 3": "already a size 'n'",
    "size m = tiny 1, gpu 3": "expected 'cpu'",
    "read short x[n]": "there is no type 'short'",
    "read int [n]": "expected a name",
    "read int x[n, n]": "an image is of uchar or float",
    "read uchar x[n] from 0 below 300": "300 is not from 0 to 256",
    "read int x[n] from 5 below 1": "1 is not from 5 to",
    "tolerance 1 except 2": "2 is not from 0 to 1",
    "operations int n": "there is no peak for 'int'",
    "family " + "x" * 64: "more than 63 characters",
}


def bench(source: str, encoding: str = "utf-8") -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory(prefix="my kernels ") as folder:
        Path(folder, "probe.cl").write_bytes(source.encode(encoding))
        command = [sys.executable, str(BENCH), "--tiny", "--rounds=1", "--json", "--only=kernels", "--set", folder]
        return subprocess.run([*command, TWIN], capture_output=True, text=True, check=False)


class Descriptions(unittest.TestCase):
    def report(self, source: str, encoding: str = "utf-8") -> Any:
        finished = bench(source, encoding)
        self.assertEqual(finished.returncode, 0, finished.stderr)
        return json.loads(finished.stdout)

    def assert_refused(self, finished: subprocess.CompletedProcess[str], *phrases: str) -> None:
        self.assertEqual(finished.returncode, 1)
        for phrase in phrases:
            self.assertIn(phrase, finished.stderr)

    def test_the_kernel_gets_what_its_lines_state(self) -> None:
        for source, encoding in (SIZE + PROBE, "utf-8"), ((SIZE + PROBE).replace("\n", "\r\n"), "utf-8-sig"):
            report = self.report(source, encoding)
            self.assertEqual((report["kernels"]["probe"]["clarion"]["status"], report["limits"]), ("right", {}))

    def test_the_last_output_is_checked_too(self) -> None:
        self.assert_refused(bench(SIZE + PROBE.replace("-n / -16", "1")), "probe on clarion: disputed")

    def test_the_share_is_of_the_peak_that_bounds_the_kernel(self) -> None:
        for operations, kind, work in ("1e12 * n", "float", 8e12), ("1", "memory", 80000):
            report = self.report(f"{SIZE}//: operations float {operations}\n//: bytes 10000 * n\n{PROBE}")
            limit, seconds = report["limits"]["probe"], report["kernels"]["probe"]["twin"]["seconds"]
            self.assertEqual((limit["kind"], limit["work"]), (kind, work))
            self.assertAlmostEqual(limit["shares"]["twin"] * limit["peak_per_second"] * seconds / work, 1)

    def test_a_mistake_is_named_with_its_line(self) -> None:
        for line, message in MISTAKES.items():
            with self.subTest(line[:40]):
                self.assert_refused(bench(f"{SIZE}//: {line}\n"), "probe.cl:2: ", message)

    def test_a_file_that_cannot_be_run_is_refused(self) -> None:
        self.assert_refused(bench("//: range 1\n"), "has no line '//: write'")
        self.assert_refused(bench("//: write int x[1]\n"), "has no line '//: range'")
        self.assert_refused(bench("//: write int x[1]\n" * 17), "probe.cl:17: there are more than 16 arguments")
        self.assert_refused(bench(SIZE + PROBE, "utf-16"), "is not text in UTF-8")
        self.assert_refused(bench(SIZE + PROBE.replace("pass float", "pass uchar")), "argument 4 does not suit")


unittest.main()
