stallcheck_stage(cli DEPENDS stallcheck_workspace stallcheck_harness stallcheck_lsp)
find_package(CLI11 REQUIRED)
target_link_libraries(stallcheck_cli PRIVATE CLI11::CLI11)
target_compile_definitions(stallcheck_cli PRIVATE STALLCHECK_VERSION="${PROJECT_VERSION}")

add_executable(stallcheck main.cpp)
target_link_libraries(stallcheck PRIVATE stallcheck_cli)
stallcheck_warnings(stallcheck)

# Until every stage has its body, the program is built only on request.
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/analyzer/engine/CMakeLists.txt)
  set_target_properties(stallcheck PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
