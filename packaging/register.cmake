# Runs at install time, when the prefix is known, and installs the .icd file that names the driver. The loader reads
# only /etc/OpenCL/vendors, which is ours to change only if the prefix is one of the system's.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
string(REGEX REPLACE "/$" "" prefix "${prefix}")
set(vendors /etc/OpenCL/vendors)
if(NOT prefix MATCHES "^(/usr(/local)?)?$")
    set(vendors "${prefix}${vendors}")
    message(STATUS "To offer Clarion to every program, copy ${vendors}/clarion.icd into /etc/OpenCL/vendors")
endif()
message(STATUS "Installing: $ENV{DESTDIR}${vendors}/clarion.icd")
file(WRITE "$ENV{DESTDIR}${vendors}/clarion.icd" "${prefix}/lib/libclarion.so\n")
file(CHMOD "$ENV{DESTDIR}${vendors}/clarion.icd" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${vendors}/clarion.icd")
