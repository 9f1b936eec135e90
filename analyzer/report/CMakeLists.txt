find_package(nlohmann_json REQUIRED)
stallcheck_stage(report DEPENDS stallcheck_source nlohmann_json::nlohmann_json)
target_compile_definitions(stallcheck_report PRIVATE STALLCHECK_VERSION="${PROJECT_VERSION}")
