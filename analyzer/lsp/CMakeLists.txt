stallcheck_stage(lsp DEPENDS stallcheck_workspace stallcheck_report)
target_compile_definitions(stallcheck_lsp PRIVATE STALLCHECK_VERSION="${PROJECT_VERSION}")
