stallcheck_stage(cli COLD DEPENDS stallcheck_workspace stallcheck_harness stallcheck_page stallcheck_trace stallcheck_lsp)
find_package(CLI11 REQUIRED)
target_link_libraries(stallcheck_cli PRIVATE CLI11::CLI11)
target_compile_definitions(stallcheck_cli PRIVATE STALLCHECK_VERSION="${PROJECT_VERSION}")
stallcheck_embed(stallcheck_cli starterSettings ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/starter.toml)

add_executable(stallcheck main.cpp)
target_link_libraries(stallcheck PRIVATE stallcheck_cli)
stallcheck_warnings(stallcheck)
