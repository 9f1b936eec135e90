function(stallcheck_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  # GCC takes each file of a batch for a header, whose unnamed namespace others might include.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # An optimising GCC 12 sees overlaps and overflows that cannot happen in the libraries' inlined string code.
  set(muted -Wno-restrict -Wno-stringop-overflow -Wno-stringop-truncation)
  target_compile_options(${target} PRIVATE "$<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:${muted}>")
endfunction()

# The library headers that nearly every file reads are compiled once.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/common_headers.cpp CONTENT "")
add_library(stallcheck_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_link_libraries(stallcheck_common_headers PRIVATE fmt::fmt)
target_precompile_headers(
  stallcheck_common_headers PRIVATE
  <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fstream> <functional> <map> <memory> <mutex> <optional>
  <ranges> <set> <span> <sstream> <string> <unordered_map> <vector> <fmt/format.h>)

# stallcheck_stage(NAME [COLD] [DEPENDS targets...]): the library stallcheck_NAME, from every .cpp in the current folder.
# A check spends little of its time in a COLD stage, so that is optimised less, and compiles sooner.
function(stallcheck_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 stage COLD "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(stallcheck_${name} STATIC ${sources})
  target_include_directories(stallcheck_${name} PUBLIC ${PROJECT_SOURCE_DIR}/analyzer)
  target_link_libraries(stallcheck_${name} PUBLIC ${stage_DEPENDS})
  target_link_libraries(stallcheck_${name} PRIVATE fmt::fmt)
  target_precompile_headers(stallcheck_${name} REUSE_FROM stallcheck_common_headers)
  stallcheck_warnings(stallcheck_${name})
  if(stage_COLD)
    target_compile_options(stallcheck_${name} PRIVATE $<$<CONFIG:Release>:-Og>)
  endif()
endfunction()

# stallcheck_embed(TARGET FUNCTION BASE files...): defines `std::span<const EmbeddedFile> stallcheck::FUNCTION()`.
function(stallcheck_embed target function base)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DBASE=${base} "-DFILES=${ARGN}" -P
            ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# stallcheck_unit_tests(NAME [DEPENDS targets...]): the GoogleTest program NAME_test, from *_test.cpp in this folder.
function(stallcheck_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${tests_DEPENDS} GTest::gtest_main)
  stallcheck_warnings(${name}_test)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD OFF)
  # Optimising GoogleTest's macros costs far more time than the tests take.
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O0>)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# stallcheck_fuzzers([DEPENDS targets...]): a libFuzzer program for each *_fuzz.cpp in this folder. Without
# STALLCHECK_FUZZ they are not built, but clang-tidy still learns their flags.
function(stallcheck_fuzzers)
  cmake_parse_arguments(PARSE_ARGV 0 fuzzer "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE ${fuzzer_DEPENDS} -fsanitize=fuzzer)
    stallcheck_warnings(${name})
    if(STALLCHECK_FUZZ)
      add_dependencies(fuzzers ${name})
    endif()
  endforeach()
endfunction()

# stallcheck_node_tests(): one test for each *.test.mjs in this folder. They find the programs through STALLCHECK_BUILD.
function(stallcheck_node_tests)
  file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
  foreach(script IN LISTS scripts)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests ${script})
    add_test(NAME ${name} COMMAND node --test ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT STALLCHECK_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endfunction()
