"""OpenCL.dll."""

import shutil

from wine import HELPERS, KHRONOS, VENDORS, WineTest, native


class Loader(WineTest):
    def test_with_no_driver_there_is_no_platform(self) -> None:
        self.assertEqual(self.platforms(), ["-1001"])

    def test_drivers_come_from_the_variable_the_adapters_the_registry_and_its_own_tree(self) -> None:
        listed, registered = self.driver("listed"), self.driver("registered")
        self.add_adapter(self.driver("graphics"))
        self.set_value(VENDORS, registered, 0)
        self.set_value(VENDORS, self.driver("disabled"), 1)
        self.set_value(VENDORS, self.driver("text"), "0")
        self.set_value(VENDORS, r"C:\gone.dll", 0)
        shutil.copy(HELPERS / "sdk-driver.dll", self.sdk / "lib/clarion.dll")
        no_drivers = [native(self.sdk / "bin/OpenCL.dll"), self.copy("sdk-layer.dll", "layer.dll"), ""]
        found = self.platforms(OCL_ICD_FILENAMES=";".join([*no_drivers, listed, listed.upper()]))
        self.assertEqual(found, ["listed", "graphics", "registered", "clarion"])
        self.assertEqual(self.platforms(OCL_ICD_VENDORS=listed), ["listed"])

    def test_icd_files_may_be_saved_by_notepad(self) -> None:
        vendors = self.folder / "vendors"
        vendors.mkdir()
        (vendors / "b.icd").write_text(self.driver("second") + "\r\n", encoding="utf-8-sig")
        (vendors / "a.icd").write_text(self.driver("first"), encoding="utf-8")
        (vendors / "empty.icd").touch()
        self.assertEqual(self.platforms(OCL_ICD_VENDORS=native(vendors)), ["first", "second"])
        self.assertEqual(self.platforms(OCL_ICD_VENDORS=native(vendors / "b.icd")), ["second"])

    def test_a_program_that_was_run_as_administrator_takes_no_driver_from_a_variable(self) -> None:
        policies = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System"
        setting = ["reg", "add", policies, "/v", "EnableLUA", "/t", "REG_DWORD", "/f", "/d"]
        self.addCleanup(self.run_program, *setting, "0")
        self.run_program(*setting, "1")
        self.assertEqual(self.platforms(OCL_ICD_FILENAMES=self.driver("listed")), ["-1001"])

    def test_the_last_layer_is_nearest_to_the_program(self) -> None:
        low, high, listed = (self.copy("sdk-layer.dll", f"{name}.dll") for name in ("z-low", "a-high", "listed"))
        self.set_value(KHRONOS + r"\OpenCL\Layers", high, 9)
        self.set_value(KHRONOS + r"\OpenCL\Layers", low, 2)
        layers = ";".join([listed, low, r"C:\gone.dll", self.driver("toy")])
        outcome = self.run_program(self.application, "finish", OCL_ICD_VENDORS=self.driver("toy"), OPENCL_LAYERS=layers)
        self.assertEqual(outcome.stdout.splitlines(), ["through listed.dll", "through a-high.dll", "through z-low.dll"])

    def test_mistakes_get_their_errors(self) -> None:
        outcome = self.run_program(self.application, "mistakes", OCL_ICD_VENDORS=self.driver("toy"))
        self.assertEqual(outcome.stdout, "-30 -36 -48 -58 -34 -30 -59 1 0\n")
