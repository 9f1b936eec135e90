find_package(nlohmann_json REQUIRED)
add_executable(regex_probe probe.cpp)
target_link_libraries(regex_probe PRIVATE stallcheck_regex nlohmann_json::nlohmann_json)
stallcheck_warnings(regex_probe)

stallcheck_unit_tests(regex DEPENDS stallcheck_regex)
stallcheck_node_tests()
stallcheck_fuzzers(DEPENDS stallcheck_regex)
