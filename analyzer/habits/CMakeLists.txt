stallcheck_stage(habits DEPENDS stallcheck_support)
stallcheck_embed(stallcheck_habits shippedHabits ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/rules/habits.toml)
