"""clarion doctor."""

import shutil
from pathlib import Path
from typing import Any

from wine import HELPERS, LLVM, SYSTEM_LOADER, VENDORS, WineTest, native


class Doctor(WineTest):
    def all_findings(self, **variables: str) -> list[Any]:
        """Without those about Clarion's own driver and compiler, which this copy lacks."""
        report = self.report("doctor", status=1, **variables)
        return [finding for finding in report["findings"] if not finding["check"].startswith("own-")]

    def findings(self, status: int, **variables: str) -> dict[str, Any]:
        found = self.all_findings(**variables)
        self.assertEqual(any(finding["level"] == "fault" for finding in found), status == 1, found)
        return {finding["check"]: finding for finding in found}

    def make_32_bit_library(self, path: Path) -> None:
        (self.folder / "empty.c").write_text("int nothing(void) { return 0; }")
        self.run_here(LLVM / "clang", "--target=i686-pc-windows-msvc", "-c", "empty.c", "-o", "empty.obj")
        self.run_here(LLVM / "lld-link", "/dll", "/noentry", "/noimplib", "/export:nothing", "empty.obj", f"/out:{path}")

    def test_a_bare_system_has_neither_loader_nor_driver(self) -> None:
        found = self.findings(1, WINEPATH="")
        self.assertIn(native(self.sdk / "bin"), found["no-loader"]["fixes"][0])
        self.assertEqual(found["no-registered-driver"]["level"], "fault")
        self.assertEqual(found["development"]["level"], "ok")

    def test_an_archive_on_the_path_needs_no_registry(self) -> None:
        shutil.copy(HELPERS / "sdk-driver.dll", self.sdk / "lib/clarion.dll")
        self.assertIn("clarion.dll gives 1 device", self.findings(0)["driver"]["message"])

    def test_the_systems_loader_is_stale_or_for_32_bits(self) -> None:
        self.addCleanup(SYSTEM_LOADER.unlink)
        shutil.copy(HELPERS / "sdk-runtime.dll", SYSTEM_LOADER)
        self.set_value(VENDORS, self.driver("toy"), 0)
        self.assertIn("is for OpenCL 1.1", self.findings(1)["stale-loader"]["message"])
        SYSTEM_LOADER.unlink()
        self.make_32_bit_library(SYSTEM_LOADER)
        self.assertIn("is for 32-bit x86", self.findings(1)["loader-architecture"]["message"])

    def test_each_fault_of_a_library_is_told_apart(self) -> None:
        self.make_32_bit_library(self.folder / "old.dll")
        (self.folder / "damaged.dll").write_text("half a download")
        self.copy("sdk-dependent.dll", "dependent.dll")
        faults = {
            "library-missing": "gone.dll",
            "library-architecture": "old.dll",
            "library-damaged": "damaged.dll",
            "dependency-missing": "dependent.dll",
        }
        for name in faults.values():
            self.set_value(VENDORS, native(self.folder / name), 0)
        found = self.findings(1)
        for check, name in faults.items():
            self.assertIn(name, found[check]["message"])
        self.assertIn("needs sdk-runtime.dll", found["dependency-missing"]["message"])

    def test_each_fault_of_the_registry_is_told_apart_and_its_fix_works(self) -> None:
        self.set_value(VENDORS, self.driver("off"), 1)
        self.set_value(VENDORS, self.driver("text"), "0")
        self.set_value(VENDORS.replace("HKLM", "HKCU"), self.driver("user"), 0)
        self.set_value(VENDORS.replace("SOFTWARE", r"SOFTWARE\WOW6432Node"), self.driver("wow"), 0)
        found = [finding for finding in self.all_findings() if ".dll" in finding["message"]]
        found = [finding for finding in found if finding["level"] != "ok"]
        checks = ["driver-disabled", "registry-malformed", "driver-unregistered", "driver-unregistered"]
        self.assertEqual([finding["check"] for finding in found], checks)

        fix = found[0]["fixes"][0].removeprefix("as administrator: ")
        self.run_program("cmd", "/c", "%FIX%", FIX=fix)
        self.assertEqual(self.platforms(), ["off"])

    def test_a_gpu_lacks_its_driver(self) -> None:
        self.add_adapter()
        self.assertIn("The AMD GPU 'Toy Graphics'", self.findings(1)["gpu-no-driver"]["message"])

    def test_the_watchdog_matters_where_there_is_a_gpu(self) -> None:
        self.add_adapter(self.driver("toy"))
        self.assertIn("more than 2 s", self.findings(0)["watchdog"]["message"])
        self.set_value(r"HKLM\SYSTEM\CurrentControlSet\Control\GraphicsDrivers", "TdrDelay", 60)
        self.assertEqual(self.findings(0)["watchdog"]["level"], "ok")
