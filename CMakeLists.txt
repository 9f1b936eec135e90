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

option(STALLCHECK_TESTS "Build the tests" OFF)

include(cmake/Stages.cmake)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

file(GLOB stages CONFIGURE_DEPENDS analyzer/*/CMakeLists.txt grammars/CMakeLists.txt rules/CMakeLists.txt)
foreach(stage IN LISTS stages)
  cmake_path(GET stage PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(STALLCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
