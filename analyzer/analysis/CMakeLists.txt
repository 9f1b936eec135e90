stallcheck_stage(analysis DEPENDS stallcheck_link stallcheck_finding)
stallcheck_embed(stallcheck_analysis exposureWords ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/rules/exposure.toml)
