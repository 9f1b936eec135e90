find_package(tsl-robin-map REQUIRED)
stallcheck_stage(link DEPENDS stallcheck_habits stallcheck_models tsl::robin_map)
