"""clarion new, and linking against the SDK."""

import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

from wine import LLVM, WineTest, native

WITHOUT_C_LIBRARY = """#include <CL/cl.h>
__declspec(dllimport) void ExitProcess(unsigned status);
void start(void) { cl_uint count = 0; clGetPlatformIDs(0, NULL, &count); ExitProcess(40 + count); }
"""


class Project(WineTest):
    def test_mingw_builds_it_with_nothing_set(self) -> None:
        self.clarion("new", r"my work\hello")
        program = self.build_with_mingw(self.folder / "my work/hello")
        self.assertIn("there is no OpenCL device", self.run_program(program, status=1).stderr)
        self.assertIn("exists already", self.clarion("new", "my work/hello/", status=2).stderr)

    def test_visual_studios_project_names_files_that_exist(self) -> None:
        self.clarion("new", native(self.folder / "hello"))
        folder = self.folder / "hello"
        project = ElementTree.parse(folder / "hello.vcxproj")
        self.assertEqual(unquote(project.findtext(".//{*}ClarionSdk", "")), native(self.sdk))
        self.assertIn(project.findtext(".//{*}ProjectGuid", "none"), (folder / "hello.sln").read_text())
        items = [item.attrib["Include"] for item in project.iterfind("{*}ItemGroup/*") if "." in item.attrib["Include"]]
        self.assertEqual([item for item in items if (folder / item).exists()], ["main.c", "kernel.cl"])

    def test_a_linker_in_microsofts_manner_takes_the_import_library_and_explain_knows_its_error(self) -> None:
        (self.folder / "bare.c").write_text(WITHOUT_C_LIBRARY)
        options = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-DCL_TARGET_OPENCL_VERSION=300", "-U_MSC_VER"]
        self.run_here(LLVM / "clang", *options, "-Isdk/include", "-c", "bare.c", "-o", "bare.obj")
        link = [str(LLVM / "lld-link"), "/entry:start", "/subsystem:console", "/nodefaultlib", "/out:bare.exe"]
        link += ["bare.obj", "/libpath:/usr/x86_64-w64-mingw32/lib", "libkernel32.a"]
        log = subprocess.run(link, cwd=self.folder, capture_output=True, encoding="utf-8").stderr
        self.assertIn("unresolved-symbol", self.clarion("explain", "-", stdin=log).stdout)
        self.run_here(*link, "/libpath:sdk/lib", "OpenCL.lib")
        self.run_program("bare.exe", status=41, OCL_ICD_VENDORS=self.driver("toy"))
