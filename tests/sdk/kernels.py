"""The command on Clarion's own driver and compiler."""

from wine import BUILD, WineTest


class Kernels(WineTest):
    def setUp(self) -> None:
        super().setUp()
        self.sdk = BUILD
        self.variables = {"CLARION_CACHE_DIR": "C:/clarion-test-cache", "CLARION_GPU": "0"}

    def test_every_probe_passes(self) -> None:
        (device,) = self.report("verify", "--device", "cpu")["devices"]
        self.assertEqual([probe for probe in device["probes"] if probe["status"] != "passed"], [])

    def test_build_finds_headers_and_reports_lines(self) -> None:
        (self.folder / "größe").mkdir()
        (self.folder / "größe/step.h").write_text("#define STEP 2\r\n")
        kernel = "#include <step.h>\r\nkernel void k(global int *p) { p[get_global_id(0) * STEP] = 1; }\r\n"
        (self.folder / "日本.cl").write_text(kernel, encoding="utf-8-sig")
        self.assertRegex(self.clarion("build", "-I", "größe\\", "日本.cl").stdout, r"日本.cl:2:\d+: +strided")
        self.assertIn("'step.h' file not found", self.clarion("build", "-d", "cpu", "日本.cl", status=1).stderr)

    def test_a_new_project_runs_and_is_checked_and_profiled(self) -> None:
        self.clarion("new", "hello")
        program = self.build_with_mingw(self.folder / "hello")
        self.assertIn("results are right", self.clarion("run", "--", program).stdout)
        self.assertIn("scale_and_add", self.clarion("profile", "--no-roofline", "--", program).stdout)
        kernel = self.folder / "hello/kernel.cl"
        kernel.write_text(kernel.read_text().replace("x[i]", "x[i + 1]"))
        self.assertIn("the checks found faults", self.clarion("run", "--check", "--", program, status=1).stderr)
