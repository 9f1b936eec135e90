file(GLOB rule_sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB rule_pages CONFIGURE_DEPENDS */README.md)
stallcheck_stage(rules DEPENDS stallcheck_costs stallcheck_regex)
target_sources(stallcheck_rules PRIVATE ${rule_sources})
# Each rule stands alone, and is free to choose its names.
set_source_files_properties(${rule_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(stallcheck_rules PUBLIC ${PROJECT_SOURCE_DIR})
stallcheck_embed(stallcheck_rules rulePages ${CMAKE_CURRENT_SOURCE_DIR} ${rule_pages})
