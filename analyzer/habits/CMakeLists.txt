stallcheck_stage(habits DEPENDS stallcheck_support)
file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/habits/*.toml)
stallcheck_embed(stallcheck_habits shippedHabits ${PROJECT_SOURCE_DIR} ${lists})
