# What `cmake --install` installs, and the packages that tools/package makes of it. The program finds stallcheck-cxx
# and the fixtures relative to itself, so the layout below the prefix is fixed.
if(STALLCHECK_STATIC)
  target_link_options(stallcheck PRIVATE -static -Wl,--gc-sections)
endif()
install(TARGETS stallcheck DESTINATION bin)
if(TARGET stallcheck-cxx)
  install(TARGETS stallcheck-cxx DESTINATION bin)
  set_target_properties(stallcheck-cxx PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# The program writes these from the table behind --help.
function(stallcheck_generate what destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  # Not under its own name, which for bash is that of the program's target.
  add_custom_command(OUTPUT ${what}.txt COMMAND stallcheck generate ${what} > ${what}.txt DEPENDS stallcheck VERBATIM)
  add_custom_target(generate_${what} ALL DEPENDS ${what}.txt)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${what}.txt DESTINATION ${folder} RENAME ${name})
endfunction()
stallcheck_generate(man share/man/man1/stallcheck.1)
stallcheck_generate(bash share/bash-completion/completions/stallcheck)
stallcheck_generate(zsh share/zsh/vendor-completions/_stallcheck)
stallcheck_generate(fish share/fish/vendor_completions.d/stallcheck.fish)

# Node's names for this platform.
string(TOLOWER ${CMAKE_SYSTEM_NAME} npm_os)
string(REPLACE x86_64 x64 npm_cpu ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 npm_cpu ${npm_cpu})
configure_file(npm/launcher.cjs ${PROJECT_BINARY_DIR}/npm/launcher/launcher.cjs COPYONLY)
configure_file(npm/package.json.in ${PROJECT_BINARY_DIR}/npm/launcher/package.json @ONLY)
configure_file(npm/platform.json.in ${PROJECT_BINARY_DIR}/npm/platform/package.json @ONLY)
configure_file(eslint/package.json.in ${PROJECT_BINARY_DIR}/npm/eslint/package.json @ONLY)
foreach(script index.cjs program.cjs root.cjs)
  configure_file(eslint/${script} ${PROJECT_BINARY_DIR}/npm/eslint/${script} COPYONLY)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME stallcheck-${PROJECT_VERSION}-${npm_os}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The stallcheck project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It follows each request through a JavaScript, TypeScript, C or C++ server,\nand reports the lines that stall the others.")
if(TARGET stallcheck-cxx)
  # Not "Depends": the main program is static, and checks JavaScript without them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-cpp19, libclang-common-19-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, nodejs")
include(CPack)
