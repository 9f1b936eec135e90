stallcheck_unit_tests(report DEPENDS stallcheck_report)
target_compile_definitions(report_test PRIVATE SNAPSHOTS="${CMAKE_CURRENT_SOURCE_DIR}/snapshots")
stallcheck_node_tests()
