# The files are ready, in the folder that the macro "tree" names, and are to be packed as they are.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio

Name: clarion
Version: @VERSION@
Release: 1
Summary: OpenCL driver, and a command that explains any OpenCL
License: MIT AND Apache-2.0 WITH LLVM-exception AND Apache-2.0 AND BSD-2-Clause AND BSD-3-Clause AND Zlib
AutoReqProv: no
Requires: libc.so.6(GLIBC_@GLIBC@)(64bit)
Recommends: libOpenCL.so.1()(64bit)

%description
Clarion runs unchanged OpenCL programs. Its command lists, diagnoses,
verifies, measures and profiles any vendor's OpenCL.

%install
mkdir -p "%{buildroot}"
cp -al "%{tree}"/* "%{buildroot}"

%files
%defattr(-,root,root,-)
/etc/OpenCL/vendors/clarion.icd
/usr/bin/clarion
/usr/lib/clarion
/usr/lib/libclarion*.so
/usr/libexec/clarion
/usr/share/bash-completion/completions/clarion
/usr/share/doc/clarion
/usr/share/fish/vendor_completions.d/clarion.fish
/usr/share/man/man1/clarion.1
/usr/share/zsh/*/_clarion
