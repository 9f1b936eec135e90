stallcheck_node_tests()
