stallcheck_stage(fix DEPENDS stallcheck_workspace stallcheck_js stallcheck_regex)
stallcheck_embed(stallcheck_fix fixWords ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/words.toml)
