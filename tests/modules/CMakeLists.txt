stallcheck_unit_tests(modules DEPENDS stallcheck_modules)

add_executable(modules_probe probe.cpp)
target_link_libraries(modules_probe PRIVATE stallcheck_modules)
stallcheck_warnings(modules_probe)

stallcheck_node_tests()
