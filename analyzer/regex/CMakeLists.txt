stallcheck_stage(regex)
