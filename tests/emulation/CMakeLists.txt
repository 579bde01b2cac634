# Runs a cross build's programs under qemu-user, which looks for each absolute path in this root before the host's.
set(root ${CMAKE_CURRENT_BINARY_DIR}/root)
file(MAKE_DIRECTORY ${root}/usr ${root}/etc/OpenCL/vendors)
foreach(folder lib usr/lib)
    file(CREATE_LINK ${CMAKE_SYSROOT}/${folder} ${root}/${folder} SYMBOLIC)
endforeach()
file(WRITE ${root}/sys/devices/system/cpu/cpu0/regs/identification/midr_el1 "0x00000000410fd034\n") # Cortex-A53

file(WRITE ${root}/cc "#!/bin/sh\nexec '${CMAKE_C_COMPILER}' --sysroot='${CMAKE_SYSROOT}/' \"$@\"\n")
file(CHMOD ${root}/cc PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

set(preload ${CMAKE_CURRENT_BINARY_DIR}/libemulated-exec.so)
set(emulator /usr/bin/env ${CLARION_QEMU} -L ${root} -E LD_PRELOAD=${preload}
    -E CLARION_TEST_SKIP=${CMAKE_CURRENT_SOURCE_DIR}/skipped.txt)
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} PARENT_SCOPE)
list(JOIN emulator "\",\"" emulator_words)

add_library(emulated-exec MODULE exec.c)
set_target_properties(emulated-exec PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(emulated-exec PRIVATE -Wall -Wextra -Werror)
target_compile_definitions(emulated-exec PRIVATE EMULATOR="${emulator_words}"
    OWN_PATH="${preload}" C_COMPILER="${root}/cc" CROSS_TOOLS="${CLARION_LIBEXEC_DIR}"
    HOST_TOOLS="${CLARION_HOST_BUILD}/libexec/clarion")
