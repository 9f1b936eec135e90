find_package(tsl-robin-map REQUIRED)
stallcheck_stage(link DEPENDS stallcheck_models tsl::robin_map)
