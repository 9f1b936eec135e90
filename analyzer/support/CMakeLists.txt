stallcheck_stage(support DEPENDS Threads::Threads fmt::fmt)
