"""What the tests here share: a folder with an awkward name, and ways to run programs and change the registry."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CLARION_TEST_BUILD"])
HELPERS = BUILD / "tests/sdk"
LLVM = Path(os.environ["CLARION_TEST_LLVM"]) / "bin"
DRIVE = Path(os.environ["WINEPREFIX"]) / "drive_c"
SYSTEM_LOADER = DRIVE / "windows/system32/opencl.dll"
KHRONOS = r"HKLM\SOFTWARE\Khronos"
VENDORS = KHRONOS + r"\OpenCL\Vendors"
HAS_COMPILER = (BUILD / "libexec/clarion/clarion-cc.exe").exists()

Outcome = subprocess.CompletedProcess[str]


def native(path: Path) -> str:
    below_drive = path.is_relative_to(DRIVE)
    return (f"C:/{path.relative_to(DRIVE)}" if below_drive else f"Z:{path}").replace("/", "\\")


class WineTest(unittest.TestCase):
    """`self.sdk` is a copy of the build without Clarion's driver, and its `bin` is on the PATH."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="für 日本 & co ")))
        self.sdk = self.folder / "sdk"
        for part in "bin", "include", "lib":
            shutil.copytree(BUILD / part, self.sdk / part, ignore=shutil.ignore_patterns("clarion.dll"))
        self.variables = {"WINEPATH": native(self.sdk / "bin")}
        self.application = self.copy("sdk-application.exe", "application.exe")

    def copy(self, helper: str, name: str) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        shutil.copy(HELPERS / helper, path)
        return native(path)

    def driver(self, name: str) -> str:
        return self.copy("sdk-driver.dll", f"{name}.dll")

    def run_program(self, *arguments: str, status: int = 0, stdin: str = "", **variables: str) -> Outcome:
        environment = {name: os.environ[name] for name in ("HOME", "PATH", "WINEPREFIX")} | self.variables | variables
        outcome = subprocess.run(
            [SOURCE / "tools/windows/wine.sh", *arguments],
            cwd=self.folder,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        self.assertEqual(outcome.returncode, status, outcome.stderr + outcome.stdout)
        return outcome

    def clarion(self, *arguments: str, status: int = 0, stdin: str = "", **variables: str) -> Outcome:
        command = native(self.sdk / "bin/clarion.exe")
        return self.run_program(command, *arguments, status=status, stdin=stdin, **variables)

    def report(self, subcommand: str, *arguments: str, status: int = 0, **variables: str) -> Any:
        outcome = self.clarion(subcommand, "--json", *arguments, status=status, stdin="", **variables)
        self.assertTrue(outcome.stdout, outcome.stderr)
        return json.loads(outcome.stdout)

    def platforms(self, **variables: str) -> list[str]:
        return self.run_program(self.application, "platforms", status=0, stdin="", **variables).stdout.splitlines()

    def set_value(self, key: str, name: str, value: int | str) -> None:
        kind = "REG_DWORD" if isinstance(value, int) else "REG_SZ"
        self.run_program("reg", "add", key, "/v", name, "/t", kind, "/d", str(value), "/f")
        self.addCleanup(self.run_program, "reg", "delete", key, "/v", name, "/f")

    def add_adapter(self, *library: str) -> None:
        adapter = native(HELPERS / "sdk-adapter.exe")
        self.addCleanup(self.run_program, adapter, "remove")
        self.run_program(adapter, "add", *library)

    def build_with_mingw(self, project: Path) -> str:
        """Wine has no CMake, so this system's reads the project, with paths as it knows them."""
        lists = project / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace('"Z:/', '"/').replace('"C:/', f'"{DRIVE}/'))
        options = ["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc", "-DCMAKE_C_FLAGS=-Werror"]
        self.run_here("cmake", "-GNinja", "-S", project, "-B", project / "build", *options)
        self.run_here("cmake", "--build", project / "build")
        return native(project / "build/hello.exe")

    def run_here(self, *arguments: str | Path) -> str:
        outcome = subprocess.run(arguments, cwd=self.folder, capture_output=True, encoding="utf-8", errors="replace")
        self.assertEqual(outcome.returncode, 0, outcome.stderr + outcome.stdout)
        return outcome.stdout
