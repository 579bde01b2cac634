# Read by CPack for each generator. An archive can be moved, so it holds no .icd file, and dpkg does its own removing.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
set(CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} Clarion Unspecified /)
if(CPACK_GENERATOR STREQUAL "DEB")
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} Clarion register /)
endif()
