"""The command, on imaginary drivers."""

import shutil

from wine import HELPERS, VENDORS, WineTest, native


class Command(WineTest):
    def test_info_survives_drivers_that_crash_and_hang(self) -> None:
        for name in "crashing", "hanging", "toy":
            self.set_value(VENDORS, self.driver(name), 0)
        report = self.report("info", "--all", "--timeout", "4", WINEPATH="")
        (device,) = report["devices"]
        self.assertEqual((device["platform"], device["library"]), ("toy", native(self.folder / "toy.dll")))
        self.assertEqual(device["properties"]["CL_DEVICE_MAX_MEM_ALLOC_SIZE"], 5 << 30)
        self.assertIn("crashed", device["properties"]["CL_DEVICE_MAX_CLOCK_FREQUENCY"]["error"])
        crashed, hung = report["problems"]
        self.assertEqual((crashed["reason"], crashed["details"]), ("crashed (Segmentation fault)", "probing the bus\n"))
        self.assertEqual(hung["status"], "hung")

    def test_verify_bench_and_build_say_that_there_is_no_compiler(self) -> None:
        self.variables["OCL_ICD_VENDORS"] = self.driver("toy")
        self.assertIn("skipped  atomics: the driver has no compiler", self.clarion("verify", "atomics").stdout)
        results = self.report("bench", "--quick", "--only", "launch")["devices"][0]["results"]
        self.assertEqual({result["status"] for result in results}, {"skipped"})
        built = self.clarion("build", "--device", "toy", "-", stdin="kernel void k() {}\r\n", status=1)
        self.assertIn("the driver has no compiler", built.stderr)
        self.assertIn("cannot read größe.cl: No such file", self.clarion("build", "größe.cl", status=2).stderr)

    def test_run_offers_one_driver_and_a_loader_and_passes_all_else_through(self) -> None:
        self.assertIn("Clarion's driver is missing", self.clarion("run", "application", status=3).stderr)
        shutil.copy(HELPERS / "sdk-driver.dll", self.sdk / "lib/clarion.dll")
        self.set_value(VENDORS, self.driver("toy"), 0)
        self.variables["WINEPATH"] = ""
        self.assertEqual(self.clarion("run", "--", "application", "platforms").stdout, "clarion\n")
        words = ["", "two words\\", 'a "quote" \\"', "%PATH% & ^", "日本"]
        echoed = self.clarion("run", "--", self.application, "echo", *words).stdout
        self.assertEqual(echoed.splitlines(), [f"[{word}]" for word in words])
        self.clarion("run", "--", "./application.exe", "exit", "42", status=42)
        self.assertIn("cannot run absent", self.clarion("run", "absent", status=127).stderr)

        (self.folder / "script.bat").write_text("echo ran> ran.txt\r\n")
        self.assertIn("cmd /c", self.clarion("run", "script", status=126).stderr)
        self.assertFalse((self.folder / "ran.txt").exists())

    def test_profile_records_through_the_layer_and_replaces_its_files(self) -> None:
        self.variables["OCL_ICD_VENDORS"] = self.driver("toy")
        for _ in range(2):
            report = self.report("profile", "-o", "größe", "--", "application", "finish")
            self.assertEqual([(wait["function"], wait["count"]) for wait in report["waits"]], [("clFinish", 1)])
            self.assertEqual({leak["kind"] for leak in report["leaks"]}, {"context", "queue"})
        written = {path.name for path in self.folder.glob("größe*")}
        self.assertEqual(written, {"größe.html", "größe.perfetto.json", "größe.recording"})
        self.assertEqual(self.report("profile", "--from", "größe.recording")["waits"], report["waits"])
        self.assertIn("no OpenCL call", self.clarion("profile", "application", "echo", status=1).stderr)
        self.assertIn("cannot preload", self.clarion("profile", "--hook", "preload", "application", status=2).stderr)
