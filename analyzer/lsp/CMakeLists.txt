stallcheck_stage(lsp COLD DEPENDS stallcheck_workspace stallcheck_report stallcheck_fix)
target_compile_definitions(stallcheck_lsp PRIVATE STALLCHECK_VERSION="${PROJECT_VERSION}")
