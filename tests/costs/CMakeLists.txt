stallcheck_node_tests()
stallcheck_unit_tests(costs DEPENDS stallcheck_costs)
