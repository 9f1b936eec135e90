cmake_minimum_required(VERSION 3.22)
project(stallcheck VERSION 0.1.0 DESCRIPTION "Finds code that blocks an event loop" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# -O3 compiles for longer, and the program is no faster.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Most of a file's time goes to the headers and templates that its neighbours use too, so several are compiled as one.
option(CMAKE_UNITY_BUILD "Compile the files of a folder in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

option(STALLCHECK_TESTS "Build the tests" OFF)
option(STALLCHECK_STATIC "Link the main program statically (Linux, GCC)" OFF)
option(STALLCHECK_FUZZ "Build the libFuzzer targets (Clang)" OFF)
set(STALLCHECK_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(STALLCHECK_SANITIZE)
  add_compile_options(-fsanitize=${STALLCHECK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${STALLCHECK_SANITIZE})
endif()
if(STALLCHECK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
  add_custom_target(fuzzers)
endif()

include(cmake/Fmt.cmake)
include(cmake/Stages.cmake)
find_package(Threads REQUIRED)

file(GLOB stages CONFIGURE_DEPENDS analyzer/*/CMakeLists.txt grammars/CMakeLists.txt rules/CMakeLists.txt)
foreach(stage IN LISTS stages)
  cmake_path(GET stage PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(packaging)

if(STALLCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
