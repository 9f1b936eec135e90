stallcheck_unit_tests(cxx_driver DEPENDS stallcheck_cxx_driver)
if(TARGET stallcheck-cxx)
  stallcheck_node_tests()
endif()
