stallcheck_stage(models DEPENDS stallcheck_ir)
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/models/*.toml)
stallcheck_embed(stallcheck_models shippedModels ${PROJECT_SOURCE_DIR} ${models})
stallcheck_embed(stallcheck_models shippedCosts ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/rules/costs.toml
                 ${PROJECT_SOURCE_DIR}/rules/library-costs.toml)
stallcheck_embed(stallcheck_models shippedAssumptions ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/rules/assumptions.toml)
