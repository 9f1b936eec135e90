stallcheck_stage(workspace DEPENDS stallcheck_cache stallcheck_config stallcheck_report stallcheck_engine stallcheck_js
                 stallcheck_modules stallcheck_cxx_driver)
