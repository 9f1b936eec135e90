# The target fmt::fmt. Debian ships no archive of fmt, and its header-only mode adds seconds to each file that formats.
# So a static build compiles that mode once, keeping every function, and links it in place of the shared library.
if(NOT STALLCHECK_STATIC)
  find_package(fmt REQUIRED)
  return()
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/fmt.cpp CONTENT "#define FMT_HEADER_ONLY\n#include <fmt/format.h>\n")
add_library(stallcheck_fmt STATIC ${PROJECT_BINARY_DIR}/fmt.cpp)
target_compile_options(stallcheck_fmt PRIVATE -fkeep-inline-functions -fno-inline -ffunction-sections)
target_compile_definitions(stallcheck_fmt INTERFACE FMT_SHARED)
add_library(fmt::fmt ALIAS stallcheck_fmt)
