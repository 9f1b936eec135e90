option(STALLCHECK_CXX "Build stallcheck-cxx, which reads C and C++, when Clang 19 is found" ON)
if(NOT STALLCHECK_CXX)
  return()
endif()

find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(LLVM_FOUND)
  find_path(CLANG_INCLUDE_DIR clang/Frontend/FrontendAction.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
  find_library(CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  find_program(CLANG_PROGRAM clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
endif()
if(NOT (LLVM_FOUND AND CLANG_INCLUDE_DIR AND CLANG_LIBRARY AND CLANG_PROGRAM))
  message(STATUS "Clang 19 was not found: this build checks JavaScript and TypeScript only")
  return()
endif()

# Clang's headers are slow to compile and the time of a run goes to Clang itself, so every build type shares one set of
# flags, and with it the compiler cache's entries.
string(TOUPPER ${CMAKE_BUILD_TYPE} buildType)
set(CMAKE_CXX_FLAGS_${buildType} "-O1 -DNDEBUG")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stallcheck-cxx ${sources})
target_include_directories(stallcheck-cxx SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(stallcheck-cxx PRIVATE stallcheck_cxx_driver stallcheck_habits ${CLANG_LIBRARY} LLVM)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(stallcheck-cxx PRIVATE -fno-rtti)
endif()
target_precompile_headers(stallcheck-cxx PRIVATE clang_ast.h)
stallcheck_warnings(stallcheck-cxx)
# GCC 12 sees a null `this` in Clang's lazy pointers once it has inlined them.
target_compile_options(stallcheck-cxx PRIVATE -Wno-nonnull)
# Clang finds its own headers, such as stddef.h, from the real path of its program.
file(REAL_PATH ${CLANG_PROGRAM} clangProgram)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS STALLCHECK_CLANG="${clangProgram}")
