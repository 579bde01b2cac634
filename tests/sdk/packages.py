"""The installer, the archive and the wheel."""

import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from wine import BUILD, DRIVE, HAS_COMPILER, KHRONOS, SOURCE, VENDORS, WineTest, native

INSTALLED = DRIVE / "Program Files/Clarion"
ENVIRONMENT = r"HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Environment"


class Packages(WineTest):
    packages: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.packages = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([SOURCE / "packaging/windows/make.sh", BUILD, cls.packages], check=True)

    def setUp(self) -> None:
        super().setUp()
        self.variables = {"CLARION_GPU": "0"}
        self.addCleanup(self.uninstall)

    def package(self, suffix: str) -> Path:
        (path,) = self.packages.glob(f"*.{suffix}")
        return path

    def registry(self, key: str) -> list[str]:
        self.run_program("reg", "export", key, "export.reg", "/y")
        return (self.folder / "export.reg").read_text(encoding="utf-16").splitlines()

    def state(self) -> set[str]:
        files = {str(path) for path in DRIVE.rglob("*") if not path.is_relative_to(DRIVE / "users")}
        files |= {str(path) for path in (DRIVE / "users").glob("*/AppData/Local/*")}
        keys = [r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall", KHRONOS, ENVIRONMENT]
        return files | {line for key in keys for line in self.registry(key)}

    def uninstall(self) -> None:
        """It goes on as a copy of itself, which cannot be waited for."""
        if not (INSTALLED / "uninstall.exe").exists():
            return
        self.run_program(native(INSTALLED / "uninstall.exe"), "/S")
        deadline = time.monotonic() + 60
        while (INSTALLED / "uninstall.exe").exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(0.5)

    def run_a_kernel(self, prefix: Path) -> None:
        self.sdk = prefix
        self.clarion("new", "hello")
        program = self.build_with_mingw(self.folder / "hello")
        if HAS_COMPILER:
            self.assertIn("results are right", self.run_program(program).stdout)
        else:
            self.assertIn("clBuildProgram failed", self.run_program(program, status=1).stderr)

    def test_the_installer_upgrades_and_leaves_nothing_behind(self) -> None:
        self.set_value(VENDORS, r"C:\other vendor.dll", 0)
        for cache in DRIVE.glob("users/*/AppData/Local/clarion"):  # of an earlier test
            shutil.rmtree(cache)
        before = self.state()
        for _ in range(2):
            self.run_program(native(self.package("exe")), "/S")
        self.assertEqual(self.run_program("reg", "query", ENVIRONMENT).stdout.count(native(INSTALLED / "bin")), 1)
        self.assertIn(native(INSTALLED / "lib/clarion.dll"), self.run_program("reg", "query", VENDORS).stdout)
        self.assertEqual(self.platforms(), ["Clarion"])
        self.run_a_kernel(INSTALLED)
        self.uninstall()
        self.assertEqual(self.state() ^ before, set())

    def test_the_uninstaller_keeps_a_users_file_and_a_long_path(self) -> None:
        self.addCleanup(shutil.rmtree, INSTALLED)
        setting = ["reg", "add", ENVIRONMENT, "/v", "Path", "/t", "REG_EXPAND_SZ", "/f", "/d"]
        self.addCleanup(self.run_program, *setting, r"%SystemRoot%\system32;%SystemRoot%")
        self.run_program(*setting, ";".join([r"%SystemRoot%\system32", *(rf"C:\tool {n}" for n in range(300)), ""]))
        before = self.registry(ENVIRONMENT)
        self.run_program(native(self.package("exe")), "/S")
        (INSTALLED / "include/mine.h").write_text("mine")
        self.uninstall()
        self.assertEqual(set(INSTALLED.rglob("*")), {INSTALLED / "include", INSTALLED / "include/mine.h"})
        self.assertEqual(self.registry(ENVIRONMENT), before)

    def test_the_archive_works_where_it_is_unpacked_and_can_be_registered(self) -> None:
        with zipfile.ZipFile(self.package("zip")) as archive:
            archive.extractall(self.folder)
        prefix = self.folder / self.package("zip").stem
        self.variables |= {"WINEPATH": native(prefix / "bin"), "CLARION_CACHE": "0"}
        other_loader = native(self.sdk / "bin")
        self.run_a_kernel(prefix)
        self.assertEqual(self.platforms(WINEPATH=other_loader), ["-1001"])
        self.run_program(native(prefix / "bin/clarion-register.exe"))
        self.assertEqual(self.platforms(WINEPATH=other_loader), ["Clarion"])
        self.run_program(native(prefix / "bin/clarion-register.exe"), "--remove")
        self.assertEqual(self.platforms(WINEPATH=other_loader), ["-1001"])

    def test_the_wheel_holds_a_working_tree(self) -> None:
        with zipfile.ZipFile(self.package("whl")) as wheel:
            wheel.extractall(self.folder)
        self.sdk = self.folder / "clarion_opencl"
        self.assertEqual([device["platform"] for device in self.report("info")["devices"]], ["Clarion"])
